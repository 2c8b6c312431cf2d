import { DavitError, messageOf } from '@davit/api';
import { bySeverity } from '@davit/health';
import { applyWaves, type KubeObject, keyOf, type Revision, refOf } from '@davit/manifest';
import { NotYet, retrying } from '@davit/reconciler';
import { byKey } from '../objects/lookup.ts';
import { inventoryEntryOf } from '../objects/ownership.ts';
import { Superseded } from '../records/addon-records.ts';
import { progressOf } from '../records/addon-resource.ts';
import { addonVerdict, assessInCluster } from '../status/verdicts.ts';
import { applyObject } from './apply-object.ts';
import { inWave, type Job, NeedsReview } from './job.ts';
import { removeLeftovers } from './remove-leftovers.ts';
import { StatusWriter } from './status-writer.ts';
import { switchAnnotations } from './switch-annotations.ts';
import { awaitSelfBlockingBackends } from './webhook-backends.ts';

/**
 * Carries out the approved operation from whatever state the cluster is in, and records how it ended. After an abort
 * it stays unfinished, for any process to take up.
 */
export async function runOperation(outer: Job): Promise<void> {
  const masker = await retrying(() => outer.cluster.maskerFor(outer.addon), outer);
  const report = (reason: string) => outer.onWait?.(masker.text(reason));
  const writer = new StatusWriter({ ...outer, onWait: report }, masker);
  const onWait = (reason: string) => {
    report(reason);
    writer.note(reason);
  };
  try {
    await carryOut({ ...outer, onWait }, writer);
  } catch (error) {
    if (outer.signal.aborted || error instanceof Superseded) throw error;
    await writer.write(error instanceof NeedsReview ? 'NeedsReview' : 'Failed', messageOf(error));
  } finally {
    writer.dropNote();
  }
}

async function carryOut(start: Job, writer: StatusWriter): Promise<void> {
  const { cluster, addon } = start;
  const { name, operation, status } = addon;
  const digest = operation.revision;
  const revision = digest === undefined ? undefined : await retrying(() => cluster.revisions.load(name, digest), start);
  const wanted = revision?.objects ?? [];
  await awaitEarlierOperations(start);

  // Recorded first, so that a disable finds whatever a killed run had made.
  const wantedKeys = byKey(wanted);
  const returning = status.kept.filter((entry) => wantedKeys.has(keyOf(entry)));
  const inventory = [...byKey([...wanted.map(refOf), ...returning, ...status.inventory]).values()];
  await writer.write('Running', revision ? `Applying ${count(wanted)}.` : `Removing ${count(inventory)}.`, {
    inventory,
  });
  const job = { ...start, addon: writer.addon };

  const applied = revision ? await applyRevision(job, revision) : [];
  const patches = await switchAnnotations(job, revision, (all) =>
    writer.write('Running', 'Switching the default.', { patches: all }),
  );
  const retained = await removeLeftovers(job, wanted);
  const keptBefore = revision ? status.kept.filter((entry) => !wantedKeys.has(keyOf(entry))) : [];
  const kept = [...byKey([...keptBefore, ...retained]).values()];

  const verdicts = await retrying(
    () =>
      Promise.all(
        applied.map(async (live) => ({ ref: refOf(live), ...(await assessInCluster(cluster.client, live)) })),
      ),
    job,
  );
  const summary = revision ? `Applied ${count(applied)}.` : 'Removed.';
  await writer.write(
    'Succeeded',
    retained.length > 0 ? `${summary} Kept ${count(retained)} for the data.` : summary,
    { revision: digest, inventory: applied.map(inventoryEntryOf), kept, patches },
    revision && addonVerdict(verdicts.sort(bySeverity)),
  );
}

async function applyRevision(job: Job, revision: Revision): Promise<KubeObject[]> {
  const { cluster, addon } = job;
  const previous = byKey(
    (await retrying(() => cluster.revisions.find(addon.name, addon.status.revision), job))?.objects,
  );
  const entries = byKey(addon.status.inventory);
  const applied: KubeObject[] = [];
  for (const wave of applyWaves(revision.objects)) {
    const results = await inWave(job, wave, async (desired, inner) => {
      await awaitSelfBlockingBackends(inner, desired, revision.objects);
      const key = keyOf(desired);
      return applyObject(inner, {
        desired,
        previous: previous.get(key),
        entry: entries.get(key),
        grants: addon.operation,
      });
    });
    applied.push(...results.filter((live) => live !== undefined));
  }
  return applied;
}

async function awaitEarlierOperations(job: Job): Promise<void> {
  for (const name of job.addon.operation.after) {
    await retrying(async () => {
      const earlier = await job.cluster.records.get(name);
      const phase = earlier && progressOf(earlier).phase;
      if (phase === 'Running') throw new NotYet(`Waiting for ${name}.`);
      if (phase && phase !== 'Succeeded')
        throw new DavitError('blocked', `Not begun, because ${name} did not succeed.`);
    }, job);
  }
}

function count(objects: unknown[]): string {
  return objects.length === 1 ? '1 object' : `${objects.length} objects`;
}
