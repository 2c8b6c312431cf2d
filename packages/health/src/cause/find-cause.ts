import { stringAt } from '@davit/api';
import { groupKindOf, isStale, isTerminating } from '../metadata.ts';
import { bySeverity } from '../verdict.ts';
import { claimCause } from './claim.ts';
import { podCause } from './pod.ts';
import { refusalCause } from './refusal.ts';
import type { Cause, Related } from './related.ts';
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

  const causes = related.pods
    .filter((pod) => !isTerminating(pod) && isCurrent(pod, object))
    .flatMap((pod) => {
      const cause = podCause(pod, related);
      if (!cause) return [];
      // A controller replaces a failed pod, so the pod is no more than evidence. A Job says itself when it gives up.
      return stringAt(pod, 'status', 'phase') === 'Failed' ? [] : [cause];
    });
  return [...causes, refusalCause(object, related) ?? []].flat().toSorted(bySeverity)[0];
}
