import { stringAt } from '@davit/api';
import { assess } from '../assess.ts';
import { containerFault } from '../built-in/pod.ts';
import { groupKindOf, isStale, isTerminating, nameOf } from '../metadata.ts';
import { bySeverity, verdict } from '../verdict.ts';
import { claimCause } from './claim.ts';
import { podCause } from './pod.ts';
import { refusalCause } from './refusal.ts';
import { blame, type Cause, type Related } from './related.ts';
import { isCurrent } from './revision.ts';

/**
 * Why an object that is not Healthy is not: Degraded if that will not pass by itself. Undefined when nothing
 * more can be said than `assess` does.
 */
export function findCause(object: unknown, related: Related): Cause | undefined {
  // Until the controller has seen a change, all that is around is about the spec before it.
  if (isTerminating(object) || isStale(object)) return undefined;
  const kind = groupKindOf(object);
  if (kind === '/PersistentVolumeClaim') return claimCause(object, related);
  if (kind === '/Pod') return podCause(object, related);

  const pods = related.pods.filter((pod) => !isTerminating(pod));
  const causes = pods.map((pod) => {
    if (!isCurrent(pod, object)) return kind === 'apps/StatefulSet' ? blockedRollout(pod) : undefined;
    if (kind === 'batch/Job') return attemptCause(pod, related);
    // An evicted pod stays around after its controller has replaced it.
    return stringAt(pod, 'status', 'phase') === 'Failed' ? undefined : podCause(pod, related);
  });
  const [worst] = [...causes, refusalCause(object, related)]
    .filter((cause) => cause !== undefined)
    .toSorted(bySeverity);
  // Once the controller has given up, a cause that would have been passing no longer is.
  return worst && assess(object).health === 'Degraded' ? { ...worst, health: 'Degraded' } : worst;
}

/** A Job is allowed some failed attempts, and says itself when it has run out of them. */
function attemptCause(pod: unknown, related: Related): Cause | undefined {
  const cause = podCause(pod, related);
  const hasRun = stringAt(pod, 'status', 'phase') === 'Failed' || /exit code \d/.test(cause?.reason ?? '');
  return cause && hasRun ? { ...cause, health: 'Progressing' } : cause;
}

/** An ordered StatefulSet waits for a broken pod to be ready before it replaces it, even with a mended template. */
function blockedRollout(pod: unknown): Cause | undefined {
  if (containerFault(pod)?.health !== 'Degraded') return undefined;
  const advice = `Pod ${nameOf(pod)} still fails with the former template; delete it if it is not replaced`;
  return blame(pod, 'Pod', verdict('Progressing', advice));
}
