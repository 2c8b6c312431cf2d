import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { WorkQueue } from './work-queue.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test('a key that is added while it is handled runs once more, and never twice at once', async () => {
  const handle = vi.fn(() => new Promise((resolve) => setTimeout(resolve, 100)));
  const queue = new WorkQueue(handle, vi.fn());
  for (const delay of [0, 10, 10]) {
    queue.add('a');
    await vi.advanceTimersByTimeAsync(delay);
  }
  expect(handle).toHaveBeenCalledTimes(1);
  await vi.runAllTimersAsync();
  expect(handle).toHaveBeenCalledTimes(2);
});

test('of several times for a key, the earliest counts', async () => {
  const handle = vi.fn();
  const queue = new WorkQueue(handle, vi.fn());
  for (const delay of [500, 100, 900]) queue.add('a', delay);
  await vi.advanceTimersByTimeAsync(100);
  expect(handle).toHaveBeenCalledTimes(1);
  expect(vi.getTimerCount()).toBe(0);
});

test('a handler that throws is run again after growing pauses, until the queue stops', async () => {
  const onError = vi.fn();
  const queue = new WorkQueue(() => Promise.reject(new Error('no')), onError);
  queue.add('a');
  await vi.advanceTimersByTimeAsync(2000);
  expect(onError).toHaveBeenCalledTimes(4);
  await queue.stop();
  queue.add('b');
  expect(vi.getTimerCount()).toBe(0);
});
