import type { DriftedField } from '@davit/api';
import type { KubeClient } from '@davit/kube';
import { type Difference, differences, type KubeObject, type Masker, ownersOf, showChange } from '@davit/manifest';
import { dryRun, projected } from '../objects/dry-run.ts';
import { fieldManagerOf, marked } from '../objects/ownership.ts';

/** The fields that a sync would change, each with who wrote the live value. Throws where the cluster will not say. */
export async function driftOf(
  client: KubeClient,
  addon: string,
  desired: KubeObject,
  live: KubeObject,
  masker: Masker,
): Promise<DriftedField[]> {
  const result = await dryRun(client, { addon, desired, live });
  if (result.outcome === 'refused' && result.error.status !== 422) throw result.error;
  const sent = marked(desired, addon);
  const changes =
    result.outcome === 'accepted' ? differences(live, result.after) : differences(projected(live, [sent]), sent);
  return changes.map((change) => attributed(addon, live, change, masker));
}

export function attributed(addon: string, live: KubeObject, change: Difference, masker: Masker): DriftedField {
  const writer = ownersOf(live, change.path).find(({ manager }) => manager !== fieldManagerOf(addon));
  return { ...showChange(live, change, masker), changedBy: writer?.manager, changedAt: writer?.time };
}
