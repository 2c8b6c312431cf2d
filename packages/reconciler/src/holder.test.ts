import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { isKnownDead, newHolderIdentity, retire } from './holder.ts';

test('a holder in this process is dead once it has retired', () => {
  const identity = newHolderIdentity();
  expect(isKnownDead(identity)).toBe(false);
  retire(identity);
  expect(isKnownDead(identity)).toBe(true);
});

test('another process is known to be dead only on this machine', () => {
  const own = newHolderIdentity();
  const withPid = (pid) => own.replace(/pid \d+/, `pid ${pid}`);
  const ended = withPid(spawnSync('true').pid);
  expect(isKnownDead(ended)).toBe(true);
  expect(isKnownDead(withPid(process.ppid))).toBe(false);
  expect(isKnownDead(ended.replace('davit on ', 'davit on other-'))).toBe(false);
});
