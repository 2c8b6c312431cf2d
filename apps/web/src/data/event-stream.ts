import type { ServerEvent } from '@davit/api';
import { EVENTS_PATH } from '@davit/api/client';
import { applyEvent } from './apply-event.ts';
import { refresh } from './cache.ts';
import { reportConnection } from './connection.ts';
import { sessionQuery } from './queries.ts';

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 5000;

/** Feeds the query cache from the server's one event stream, until the returned function is called. */
export function followEvents(): () => void {
  let source: EventSource | undefined;
  let retry: number | undefined;
  let delay = FIRST_RETRY_MS;

  function disconnect() {
    window.clearTimeout(retry);
    source?.close();
  }

  function connect() {
    disconnect();
    // A browser allows six connections to one host; streams in hidden tabs would use them up.
    if (document.hidden) return;
    source = new EventSource(EVENTS_PATH);
    source.onopen = () => {
      delay = FIRST_RETRY_MS;
      reportConnection('live');
      refresh();
    };
    source.onmessage = ({ data }: MessageEvent<string>) => (JSON.parse(data) as ServerEvent[]).forEach(applyEvent);
    source.onerror = () => {
      // The server refused, and EventSource does not say why. An ordinary request does.
      if (source?.readyState === EventSource.CLOSED) refresh(sessionQuery.queryKey);
      disconnect();
      reportConnection('lost');
      retry = window.setTimeout(connect, delay);
      delay = Math.min(delay * 2, LONGEST_RETRY_MS);
    };
  }

  connect();
  document.addEventListener('visibilitychange', connect);
  return () => {
    document.removeEventListener('visibilitychange', connect);
    disconnect();
  };
}
