import { describe, keyOf, type Revision, refOf } from '@davit/manifest';
import { hooksFor, isEarlierRun } from '../objects/hooks.ts';
import { liveObject } from '../objects/lookup.ts';
import type { Operation } from '../records/addon-resource.ts';
import type { Draft, Planning } from './draft.ts';

/** Lists the hooks that run on this occasion. */
export async function planHooks(
  { cluster }: Planning,
  draft: Draft,
  addon: string,
  revision: Revision | undefined,
  occasion: NonNullable<Operation['hooks']>,
): Promise<void> {
  const events = [`pre-${occasion}`, `post-${occasion}`] as const;
  for (const hook of new Set(events.flatMap((event) => hooksFor(revision, event)))) {
    const { object } = hook;
    const live = await liveObject(cluster.client, refOf(object));
    if (live && !isEarlierRun(addon, live))
      draft.block(`The hook ${describe(object)} would overwrite someone else's object.`, object, 'skipHooks');
    const note = `A ${events.filter((event) => hook.events.includes(event)).join(' and ')} hook.`;
    draft.add(object, { action: 'create', after: object, hook: true, note });
    if (occasion === 'delete') draft.grants.delete.push({ object: keyOf(object) });
  }
}
