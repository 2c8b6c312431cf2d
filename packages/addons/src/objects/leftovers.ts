import { listAt, stringAt } from '@davit/api';
import type { KubeClient } from '@davit/kube';
import { groupKindOf, type KubeObject, keyOf, refOf } from '@davit/manifest';
import type { Addon, InventoryEntry } from '../records/addon-resource.ts';
import { byKey, liveObject } from './lookup.ts';
import { belongsTo } from './ownership.ts';

export interface Leftover {
  entry: InventoryEntry;
  live: KubeObject | undefined;
}

/** What the addon has had and `wanted` no longer holds. With nothing wanted, that includes what was kept before. */
export async function leftoversOf(client: KubeClient, addon: Addon, wanted: KubeObject[]): Promise<Leftover[]> {
  const { status } = addon;
  const entries = byKey([...(wanted.length === 0 ? status.kept : []), ...status.inventory]);
  for (const object of wanted) entries.delete(keyOf(object));
  const listed = await Promise.all(
    [...entries.values()].map(async (entry) => ({ entry, live: await liveObject(client, entry) })),
  );
  const sets = listed.flatMap(({ live, entry }) =>
    live && groupKindOf(live) === 'StatefulSet.apps' && belongsTo(addon.name, live, entry) ? [live] : [],
  );
  const claims = (await Promise.all(sets.map((set) => claimsOf(client, set)))).flat();
  const unlisted = claims.filter((claim) => !entries.has(keyOf(claim)) && !byKey(wanted).has(keyOf(claim)));
  return [...listed, ...unlisted.map((live) => ({ live, entry: { ...refOf(live), uid: live.metadata.uid } }))];
}

/** The claims that a StatefulSet made from its templates. They outlive it, and no manifest names them. */
async function claimsOf(client: KubeClient, set: KubeObject): Promise<KubeObject[]> {
  const { namespace, name } = set.metadata;
  const prefixes = listAt(set, 'spec', 'volumeClaimTemplates').map(
    (template) => `${stringAt(template, 'metadata', 'name')}-${name}-`,
  );
  if (prefixes.length === 0) return [];
  const claims = await client.list({ apiVersion: 'v1', kind: 'PersistentVolumeClaim', namespace });
  return claims.filter(({ metadata }) => prefixes.includes(metadata.name.replace(/\d+$/, '')));
}
