import { applyWaves, keyOf } from '@davit/manifest';
import { retrying } from '@davit/reconciler';
import { byKey } from '../objects/lookup.ts';
import { applyObject } from './apply-object.ts';
import { inWave, type Job } from './job.ts';

/** Applies drifted objects again. It has no grants, so it never replaces, adopts or deletes. */
export async function repairDrift(job: Job, drifted: Set<string>): Promise<void> {
  const { cluster, addon } = job;
  const revision = await retrying(() => cluster.revisions.find(addon.name, addon.status.revision), job);
  const entries = byKey(addon.status.inventory);
  for (const wave of applyWaves((revision?.objects ?? []).filter((object) => drifted.has(keyOf(object))))) {
    await inWave(job, wave, (desired, inner) =>
      applyObject(inner, { desired, entry: entries.get(keyOf(desired)), grants: { adopt: [], replace: [] } }),
    );
  }
}
