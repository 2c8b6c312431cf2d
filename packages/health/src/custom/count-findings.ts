import { type Verdict, verdict } from '../verdict.ts';
import { wordsOf } from './vocabulary.ts';

const READY = /^((number|current) )?(ready|available|healthy)( (replicas|instances|nodes|pods))?$/;
const UPDATED = /^(updated|up to date) (replicas|instances|nodes|pods)$/;

/** Counts of zero are often left out, so only those that are written are compared. `replicas` is the spec's. */
export function countFindings(status: Record<string, unknown>, replicas?: number): Verdict[] {
  const fields = Object.entries(status).map(([key, value]) => ({ name: wordsOf(key), value }));
  const counts = (pattern: RegExp) =>
    fields.flatMap(({ name, value }) => (typeof value === 'number' && pattern.test(name) ? [value] : []));
  const wanted = counts(/^(desired|expected)\b/)[0] ?? replicas ?? counts(/^replicas$/)[0];
  const fractions = fields.flatMap(({ name, value }) => {
    const parts = typeof value === 'string' && /\b(ready|replicas)\b/.test(name) && /^(\d+)\/(\d+)$/.exec(value);
    return parts ? [tally(Number(parts[1]), Number(parts[2]), 'ready')] : [];
  });
  if (wanted === undefined) return fractions;
  const written = counts(READY);
  const missing = counts(/^unavailable replicas$/).filter((count) => count > 0);
  const ready = written.length > 0 ? written : missing.map((count) => Math.max(0, wanted - count));
  // A rollout may be meant to stop part of the way, which only conditions can tell.
  const updated = status.conditions ? [] : counts(UPDATED).filter((count) => count < wanted);
  return [
    ...ready.map((count) => tally(count, wanted, 'ready')),
    ...updated.map((count) => tally(count, wanted, 'updated')),
    ...fractions,
  ];
}

function tally(count: number, total: number, state: string): Verdict {
  return count < total
    ? verdict('Progressing', `Waiting for its members: ${count} of ${total} ${state}`)
    : verdict('Healthy', 'All its members are ready');
}
