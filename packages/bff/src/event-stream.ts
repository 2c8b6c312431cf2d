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

/**
 * Sends each tab the latest event per subject, so that a tab that has stopped reading costs a bounded amount. One that
 * takes nothing from one heartbeat to the next is dropped: it connects again and reads everything when it wakes.
 */
export function eventStream(): RequestHandler {
  return (_request, response) => {
    // The tab may have gone while its sign-in was looked up.
    if (response.closed) return;
    const { fleet, onLapse } = visitOf(response);
    response.writeHead(200, { 'content-type': 'text/event-stream', 'x-accel-buffering': 'no' });
    response.write('retry: 1000\n\n');
    const pending = new Map<string, ServerEvent>();
    let batch: NodeJS.Timeout | undefined;
    let sentAt = Number.NEGATIVE_INFINITY;
    let isStalled = false;
    const flush = () => {
      batch = undefined;
      if (response.writableNeedDrain || pending.size === 0) return;
      sentAt = performance.now();
      response.write(`data: ${JSON.stringify([...pending.values()])}\n\n`);
      pending.clear();
    };
    const unsubscribe = fleet.subscribe((event) => {
      pending.set(subjectOf(event), event);
      batch ??= setTimeout(flush, Math.max(0, sentAt + BATCH_MS - performance.now()));
    });
    const heartbeat = setInterval(() => {
      if (isStalled) response.destroy();
      else if (response.writableNeedDrain) isStalled = true;
      else response.write(':\n\n');
    }, HEARTBEAT_MS);
    const stopChecking = onLapse?.(() => response.destroy());
    response.on('drain', () => {
      isStalled = false;
      flush();
    });
    response.on('close', () => {
      unsubscribe();
      stopChecking?.();
      clearTimeout(batch);
      clearInterval(heartbeat);
    });
  };
}
