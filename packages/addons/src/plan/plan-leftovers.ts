import { keyOf, type Revision, removalWaves } from '@davit/manifest';
import { leftoversOf } from '../objects/leftovers.ts';
import { type Fate, fateOf, type Removal } from '../objects/removal.ts';
import type { Addon } from '../records/addon-resource.ts';
import type { Draft, Planning } from './draft.ts';

const SPARED: Fate = {
  action: 'keep',
  mark: 'retain',
  note: 'No prune rule covers it. It goes when the addon is disabled.',
};

/** Plans what happens to the objects that the addon has and no longer wants. Adds its deletions to `going`. */
export async function planLeftovers(
  { cluster: { client }, consents }: Planning,
  draft: Draft,
  {
    addon,
    revision,
    others,
    going,
  }: { addon: Pick<Addon, 'name' | 'status'>; revision: Revision | undefined } & Pick<Removal, 'others' | 'going'>,
): Promise<void> {
  const removal = { addon: addon.name, others, going, deleteData: consents.deleteData ?? false };
  const leftovers = (await leftoversOf(client, addon, revision)).map((leftover) => ({
    ...leftover,
    ...leftover.entry,
  }));
  // Wave by wave, since the fate of a CRD or a namespace depends on what goes before it.
  for (const wave of removalWaves(leftovers)) {
    const fates = await Promise.all(
      wave.map(async ({ entry, live, spared }) => live && (spared ? SPARED : fateOf(client, live, entry, removal))),
    );
    for (const [index, { entry, live }] of wave.entries()) {
      const fate = fates[index];
      if (!live || !fate) {
        // An operation that this one supersedes may create it yet.
        draft.grants.delete.push({ object: keyOf(entry) });
      } else if (fate.action === 'keep') {
        draft.add(live, {
          action: 'keep',
          uid: live.metadata.uid,
          note: fate.note,
          holdsData: fate.holdsData,
          before: live,
          after: live,
        });
      } else {
        going.add(keyOf(live));
        draft.grant('delete', live);
        draft.add(live, {
          action: 'delete',
          uid: live.metadata.uid,
          note: fate.note,
          dataLoss: fate.dataLoss,
          before: live,
        });
        if (fate.warning) draft.warn(fate.warning, live);
      }
    }
  }
}
