import { randomBytes } from 'node:crypto';
import { readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { fieldAt } from '@davit/api';

/** Two containers can share a host name, but a process id means the same only within one PID namespace. */
const machine = `${hostname()}${pidNamespace()}`;

/** Names this process in a Lease, for people and for `isKnownDead`. */
export function newHolderIdentity(): string {
  return `davit on ${machine}, pid ${process.pid} (${randomBytes(3).toString('hex')})`;
}

const retired = new Set<string>();

/** For a holder in this process that has stopped, and could not say so in its Lease. */
export function retire(identity: string): void {
  retired.add(identity);
}

/** True only for a holder on this machine that has ended. Its Lease need not be waited out. */
export function isKnownDead(identity: string): boolean {
  if (retired.has(identity)) return true;
  const [, where, pid] = /^davit on (.+), pid (\d+) /.exec(identity) ?? [];
  if (where !== machine) return false;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return fieldAt(error, 'code') === 'ESRCH';
  }
}

function pidNamespace(): string {
  try {
    return `/${readlinkSync('/proc/self/ns/pid').replace(/\D/g, '')}`;
  } catch {
    return '';
  }
}
