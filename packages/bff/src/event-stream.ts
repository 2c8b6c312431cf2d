import type { ServerEvent } from '@davit/api';
import type { RequestHandler } from 'express';
import { visitOf } from './entrance.ts';

const BATCH_MS = 30;
const HEARTBEAT_MS = 25_000;

function subjectOf(event: ServerEvent): string {
  if (event.type === 'changed') return JSON.stringify(event.topic);
  if (event.type === 'addon') return `addon ${event.cluster} ${event.addon.name}`;
  return event.type === 'addon-gone' ? `addon ${event.cluster} ${event.name}` : event.type;
}

/** Sends each tab the latest event per subject, so that a tab that has stopped reading costs a bounded amount. */
export function eventStream(): RequestHandler {
  return (_request, response) => {
    // The tab may have gone while its sign-in was looked up.
    if (response.closed) return;
    const { fleet, onLapse } = visitOf(response);
    response.writeHead(200, { 'content-type': 'text/event-stream', 'x-accel-buffering': 'no' });
    response.write('retry: 1000\n\n');
    const pending = new Map<string, ServerEvent>();
    let batch: NodeJS.Timeout | undefined;
    const flush = () => {
      batch = undefined;
      if (response.writableNeedDrain || pending.size === 0) return;
      response.write(`data: ${JSON.stringify([...pending.values()])}\n\n`);
      pending.clear();
    };
    const unsubscribe = fleet.subscribe((event) => {
      pending.set(subjectOf(event), event);
      batch ??= setTimeout(flush, BATCH_MS);
    });
    const heartbeat = setInterval(() => response.writableNeedDrain || response.write(':\n\n'), HEARTBEAT_MS);
    const stopChecking = onLapse?.(() => response.destroy());
    response.on('drain', flush);
    response.on('close', () => {
      unsubscribe();
      stopChecking?.();
      clearTimeout(batch);
      clearInterval(heartbeat);
    });
  };
}
