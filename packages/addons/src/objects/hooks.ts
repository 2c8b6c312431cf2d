import type { Hook, HookEvent, KubeObject, Revision } from '@davit/manifest';
import { belongsTo, addonsMarkedOn } from './ownership.ts';

export function hooksFor(revision: Revision | undefined, event: HookEvent): Hook[] {
  const byName = (a: Hook, b: Hook) =>
    a.object.metadata.name < b.object.metadata.name ? -1 : Number(a.object.metadata.name > b.object.metadata.name);
  return (revision?.hooks ?? [])
    .filter(({ events }) => events.includes(event))
    .sort((a, b) => a.weight - b.weight || byName(a, b));
}

/** Whether a hook may take the place of this object: an earlier run's, ours or Helm's. */
export function isEarlierRun(addon: string, live: KubeObject): boolean {
  return (
    belongsTo(addon, live, undefined) ||
    (addonsMarkedOn(live).length === 0 && live.metadata.annotations?.['helm.sh/hook'] !== undefined)
  );
}
