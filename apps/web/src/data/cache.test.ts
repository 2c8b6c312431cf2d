import { QueryObserver } from '@tanstack/react-query';
import { afterEach, expect, test, vi } from 'vitest';
import { patch, queryClient, refresh } from './cache.ts';

afterEach(() => queryClient.clear());

/** A query on screen, whose answers the test gives by hand. */
function watched(queryKey: string[]) {
  const answers: ((data: string[]) => void)[] = [];
  const queryFn = () => new Promise<string[]>((resolve) => answers.push(resolve));
  new QueryObserver(queryClient, { queryKey, queryFn }).subscribe(() => {});
  return answers;
}

test('an event is not lost to an older answer that arrives after it', async () => {
  const answers = watched(['list']);
  patch<string[]>(['list'], 'b', (list) => [...list, 'b']);
  answers[0](['a']);
  await vi.waitFor(() => expect(queryClient.getQueryData(['list'])).toEqual(['a', 'b']));
});

test('a burst of refreshes lets the running fetch end, and then reads once more', async () => {
  const answers = watched(['detail']);
  for (let event = 0; event < 20; event++) refresh(['detail']);
  expect(answers).toHaveLength(1);
  answers[0](['old']);
  await vi.waitFor(() => expect(answers).toHaveLength(2));
  answers[1](['new']);
  await vi.waitFor(() => expect(queryClient.getQueryData(['detail'])).toEqual(['new']));
  expect(answers).toHaveLength(2);
});
