import { isRecord, numberAt, stringAt } from '@davit/api';
import { conditionsIn } from '../conditions.ts';
import { STALE, type Verdict, verdict } from '../verdict.ts';
import { conditionFindings } from './condition-findings.ts';
import { type Tone, toneOf, wordsOf } from './vocabulary.ts';

const HEALTH_OF: Record<Tone, Verdict['health']> = {
  failed: 'Degraded',
  paused: 'Suspended',
  working: 'Progressing',
  absent: 'Progressing',
  good: 'Healthy',
};
const OWN_STATE = /^((current|overall) )?(phase|state|status|health)$/;
const ANY_STATE = /\b(phase|state|status|health|compliant)$/;
const ERROR = /^(errors?|(err|error|failure) (msg|message|reason))$/;
const OUTCOME_FLAGS = ['pass', 'passed', 'success', 'succeeded'];
/** Records of the past and copies of other objects, which say nothing about this one now. */
const NOT_NOW = /\b(history|last|previous|timestamps?|spec|conditions|at provider)\b/;
const DEEPEST = 3;

/** What `phase`, `state`, `health` and their like say, and a `ready` flag. */
export function stateFindings(status: Record<string, unknown>): Verdict[] {
  const states = Object.entries(status).flatMap(([key, value]) =>
    (typeof value === 'number' || (typeof value === 'string' && value !== '')) && ANY_STATE.test(wordsOf(key))
      ? [{ key, value: String(value) }]
      : [],
  );
  const own = states.filter(({ key }) => OWN_STATE.test(wordsOf(key)));
  const findings = (own.length > 0 ? own : states).map(({ key, value }) => {
    const tone = /\bwarn(ing)?$/.test(wordsOf(value)) ? 'failed' : toneOf(value);
    const detail = tone === 'good' ? undefined : (stringAt(status, 'message') ?? stringAt(status, 'reason'));
    return verdict(tone ? HEALTH_OF[tone] : 'Unknown', `Its ${wordsOf(key)} is ${value}`, detail);
  });
  if (status.ready === true) findings.push(verdict('Healthy', 'It is ready'));
  if (status.ready === false) findings.push(verdict('Progressing', 'Waiting for it to become ready'));
  const hasEnded = findings.some(({ health }) => health === 'Healthy');
  // A check can run to its end and still not pass.
  const outcome = OUTCOME_FLAGS.find((flag) => status[flag] === false);
  if (hasEnded && outcome) findings.push(verdict('Degraded', `It has ended, and ${outcome} is false`));
  return findings;
}

export function errorFindings(status: Record<string, unknown>): Verdict[] {
  return Object.entries(status).flatMap(([key, value]) => {
    if (!ERROR.test(wordsOf(key))) return [];
    const first: unknown = Array.isArray(value) ? value[0] : value;
    const message = typeof first === 'string' ? first : stringAt(first, 'message');
    return message ? [verdict('Degraded', 'It reports an error', message)] : [];
  });
}

/** Counts of zero are often left out, so only those that are written are compared. */
export function countFindings(object: unknown, status: Record<string, unknown>): Verdict[] {
  const fields = Object.entries(status).map(([key, value]) => ({ name: wordsOf(key), value }));
  const counts = (pattern: RegExp) =>
    fields.flatMap(({ name, value }) => (typeof value === 'number' && pattern.test(name) ? [value] : []));
  const wanted = counts(/^(desired|expected) /)[0] ?? numberAt(object, 'spec', 'replicas') ?? counts(/^replicas$/)[0];
  const ready = counts(/^((number|current) )?(ready|available|healthy)( (replicas|instances|nodes|pods))?$/);
  const tallies = wanted === undefined ? [] : ready.map((count) => [count, wanted]);
  for (const { name, value } of fields) {
    const fraction = typeof value === 'string' && /\bready\b/.test(name) && /^(\d+)\/(\d+)$/.exec(value);
    if (fraction) tallies.push(fraction.slice(1).map(Number));
  }
  return tallies.map(([count = 0, total = 0]) =>
    count < total
      ? verdict('Progressing', `Waiting for its members: ${count} of ${total} ready`)
      : verdict('Healthy', 'All its members are ready'),
  );
}

/** What the parts of a status say: a route's parents, a gateway's listeners, a stack's components. */
export function partFindings(object: unknown, status: Record<string, unknown>, depth = 1): Verdict[] {
  if (depth > DEEPEST) return [];
  const generation = numberAt(object, 'metadata', 'generation') ?? 0;
  return Object.entries(status)
    .filter(([key]) => !NOT_NOW.test(wordsOf(key)))
    .flatMap(([, value]) => value)
    .filter(isRecord)
    .flatMap((part) => {
      const conditions = conditionsIn(part);
      if (conditions.some((condition) => (condition.generation ?? generation) < generation)) {
        return [STALE];
      }
      return [...conditionFindings(conditions), ...stateFindings(part), ...partFindings(object, part, depth + 1)];
    });
}
