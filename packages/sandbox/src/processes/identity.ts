import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { numberAt, stringAt } from '@davit/api';
import { readJson } from '../private-file.ts';

/** Process ids are reused. An id together with the moment of its start names one process for ever. */
export interface ProcessIdentity {
  pid: number;
  started: string;
}

/** Undefined when the process has ended, even if its parent has not collected it yet. */
export function identify(pid: number): ProcessIdentity | undefined {
  try {
    const { ended, started } = inspect(pid);
    return ended ? undefined : { pid, started };
  } catch {
    return undefined;
  }
}

function inspect(pid: number): { ended: boolean; started: string } {
  if (process.platform === 'linux') {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
    // The first thread can be a zombie while the others still hold the process's ports and files.
    return { ended: fields[0] === 'Z' && Number(fields[17]) <= 1, started: `${boot} ${fields[19]}` };
  }
  if (process.platform === 'win32') {
    // Only fetch locks get here, and they signal nobody: it is enough that the id is in use.
    process.kill(pid, 0);
    return { ended: false, started: '' };
  }
  const [state = '', ...started] = execFileSync('/bin/ps', ['-o', 'stat=', '-o', 'lstart=', '-p', String(pid)], {
    encoding: 'utf8',
    env: { LC_ALL: 'C', TZ: 'UTC' },
  })
    .trim()
    .split(/\s+/);
  return { ended: state.startsWith('Z'), started: started.join(' ') };
}

function isAlive({ pid, started }: ProcessIdentity): boolean {
  return identify(pid)?.started === started;
}

/** The process that a file names, if it still runs. */
export async function readLiveProcess(path: string): Promise<ProcessIdentity | undefined> {
  const record = await readJson(path);
  const pid = numberAt(record, 'pid');
  const started = stringAt(record, 'started');
  return pid && started !== undefined && isAlive({ pid, started }) ? { pid, started } : undefined;
}

/** Asks a process to end, kills it once the grace period is over, and returns when it has gone. */
export async function endProcess(target: ProcessIdentity, graceMs: number): Promise<void> {
  const deadline = Date.now() + graceMs;
  if (graceMs > 0) send(target, 'SIGTERM');
  while (isAlive(target)) {
    if (Date.now() >= deadline) send(target, 'SIGKILL');
    await sleep(25);
  }
}

function send(target: ProcessIdentity, signal: NodeJS.Signals): void {
  try {
    if (isAlive(target)) process.kill(target.pid, signal);
  } catch (error) {
    if (stringAt(error, 'code') !== 'ESRCH') throw error;
  }
}
