import { listAt, type ResourceDetail, stringAt } from '@davit/api';
import type { Verdict } from '@davit/health';
import { type KubeObject, refOf } from '@davit/manifest';

type Entry = ResourceDetail['timeline'][number];

const MOST_CHANGES = 50;

export function conditionsOf(object: KubeObject): ResourceDetail['conditions'] {
  return listAt(object, 'status', 'conditions').map((condition) => {
    const text = (field: string) => stringAt(condition, field) ?? '';
    return {
      type: text('type') || text('phase'),
      status: text('status'),
      reason: text('reason'),
      message: text('message'),
      at: text('lastTransitionTime') || text('lastUpdateTime'),
    };
  });
}

/** The changes that an object itself has kept the time of. */
export function recordedChanges(object: KubeObject): Entry[] {
  const { creationTimestamp, deletionTimestamp, managedFields = [] } = object.metadata;
  const entry = (at: string | undefined, reason: string, message = '') =>
    at ? [{ object: refOf(object), warning: false, reason, message, count: 1, at }] : [];
  return [
    ...entry(deletionTimestamp, 'Deletion asked for'),
    ...conditionsOf(object).flatMap(({ type, status, message, at }) =>
      entry(at, status ? `${type} became ${status}` : type, message),
    ),
    ...managedFields.flatMap(({ manager, subresource, time }) =>
      entry(
        time === creationTimestamp ? undefined : time,
        `${subresource ? 'Status written' : 'Changed'} by ${manager}`,
      ),
    ),
    ...entry(creationTimestamp, 'Created'),
  ];
}

/** The verdicts that one object has had while it was watched. Kubernetes keeps only the latest. */
export class VerdictHistory {
  #last: (Verdict & { uid?: string }) | undefined;
  #changes: Entry[] = [];

  /** Newest first. */
  record(object: KubeObject, { health, reason }: Verdict): Entry[] {
    const { uid } = object.metadata;
    if (!this.#last || this.#last.uid !== uid) this.#changes = [];
    else if (this.#last.health !== health) {
      const change = {
        object: refOf(object),
        warning: health === 'Degraded',
        reason: `${this.#last.health} → ${health}`,
        message: reason,
        count: 1,
        at: new Date().toISOString(),
      };
      this.#changes = [change, ...this.#changes].slice(0, MOST_CHANGES);
    }
    this.#last = { health, reason, uid };
    return this.#changes;
  }
}
