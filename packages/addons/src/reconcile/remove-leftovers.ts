import { DavitError, listAt, stringAt } from '@davit/api';
import { assess } from '@davit/health';
import { KubeError } from '@davit/kube';
import { describe, groupKindOf, type KubeObject, keyOf, type Revision, refOf, removalWaves } from '@davit/manifest';
import { NotYet, retrying } from '@davit/reconciler';
import { leftoversOf } from '../objects/leftovers.ts';
import { liveObject } from '../objects/lookup.ts';
import { addonsMarkedOn, fieldManagerOf, MANAGED_LABEL, markOf } from '../objects/ownership.ts';
import { fateOf, mayHoldData, type Removal } from '../objects/removal.ts';
import { type InventoryEntry, isGranted } from '../records/addon-resource.ts';
import { propagationFor } from './apply-object.ts';
import { inWave, type Job, NeedsReview } from './job.ts';

/** Removes what the addon has and no longer wants, and returns what stays marked as its own. */
export async function removeLeftovers(
  job: Job,
  revision: Revision | undefined,
  remember: (claims: InventoryEntry[]) => Promise<void>,
  isDue: (entry: InventoryEntry) => boolean = () => true,
): Promise<InventoryEntry[]> {
  const { cluster, addon } = job;
  const leftovers = await retrying(() => leftoversOf(cluster.client, addon, revision), job);
  // Once their StatefulSet is gone, a later run could not find them.
  const claims = leftovers.filter(({ unrecorded }) => unrecorded).map(({ entry }) => entry);
  if (claims.length > 0) await remember(claims);
  const present = leftovers.filter(({ live, entry }) => live && isDue(entry));
  const going = new Set(addon.operation.delete.map(({ object }) => object));
  const kept = present.filter(({ spared }) => spared).map(({ entry }) => entry);
  for (const wave of removalWaves(present.filter(({ spared }) => !spared).map(({ entry }) => entry))) {
    const others = (await retrying(() => cluster.records.list(), job)).filter(({ name }) => name !== addon.name);
    const removal = { addon: addon.name, others, going, deleteData: addon.operation.deleteData };
    const outcomes = await inWave(job, wave, (entry, inner) => remove(inner, entry, removal));
    for (const [index, entry] of wave.entries()) {
      if (outcomes[index] !== 'gone') going.delete(keyOf(entry));
      if (outcomes[index] === 'retain') kept.push(entry);
    }
  }
  return kept;
}

async function remove(
  job: Job,
  entry: InventoryEntry,
  removal: Removal,
): Promise<'gone' | 'retain' | 'release' | 'ignore'> {
  const { cluster, addon, signal } = job;
  const name = describe(entry);
  const attempt = async () => {
    const live = await liveObject(cluster.client, entry);
    if (!live || isHeldOnlyByDiscovery(live)) return 'gone';
    const approved = isGranted(addon.operation.delete, keyOf(live), live);
    if (approved && live.metadata.deletionTimestamp) throw new NotYet(assess(live).reason);
    // Asked again now: someone may have put an object into the namespace since the review.
    const fate = await fateOf(cluster.client, live, entry, removal);
    if (fate.action === 'keep') {
      if (fate.mark === 'release') await release(job, live);
      return fate.mark;
    }
    if (!approved) {
      // The plan promised to keep it, and keeping destroys nothing.
      if (mayHoldData(live)) return 'retain';
      throw new NeedsReview(`${name} would be deleted, which the approved plan does not cover.`);
    }
    await cluster.client.delete(refOf(live), {
      uid: live.metadata.uid,
      propagationPolicy: propagationFor(live),
      signal,
    });
    throw new NotYet('It is being deleted');
  };
  try {
    return await retrying(attempt, {
      ...job,
      briefly: ({ status }) => status === 409,
      onWait: (reason) => job.onWait?.(`${name}: ${reason}`),
    });
  } catch (error) {
    throw error instanceof KubeError
      ? new DavitError(error.code, `${name} cannot be removed: ${error.message}`)
      : error;
  }
}

/** An emptied namespace that waits for someone else's dead APIService. The cluster finishes it unaided. */
function isHeldOnlyByDiscovery(live: KubeObject): boolean {
  const obstacles = listAt(live, 'status', 'conditions').filter(
    (condition) => stringAt(condition, 'status') === 'True',
  );
  return obstacles.length === 1 && stringAt(obstacles[0], 'type') === 'NamespaceDeletionDiscoveryFailure';
}

async function release({ cluster: { client }, addon, signal }: Job, live: KubeObject): Promise<void> {
  const { apiVersion, kind, metadata } = live;
  if (groupKindOf(live) === 'Namespace') {
    // An empty apply gives up every field. Other kinds would lose fields that they cannot do without.
    await client.apply(
      { apiVersion, kind, metadata: { name: metadata.name, uid: metadata.uid } },
      { manager: fieldManagerOf(addon.name), signal },
    );
    return;
  }
  const isLast = addonsMarkedOn(live).every((name) => markOf(name) === markOf(addon.name));
  const labels = { [markOf(addon.name)]: null, ...(isLast && { [MANAGED_LABEL]: null }) };
  await client.patch(refOf(live), 'merge', { metadata: { labels } }, { signal });
}
