import type { ObjectRef } from '@davit/api';
import { assess, type Verdict } from '@davit/health';
import { describe, type KubeObject } from '@davit/manifest';
import type { ClusterAccess } from '../cluster-access.ts';

export async function assessInCluster({ client, own }: ClusterAccess, live: KubeObject): Promise<Verdict> {
  return assess(live, {
    rules: await own.healthRules(),
    reportsStatus: (await client.discovery.find(live))?.hasStatus,
  });
}

/** The worst object sets the addon's health. `objects` come worst first. */
export function addonVerdict(objects: (Verdict & { ref: ObjectRef })[]): Verdict {
  const [worst] = objects;
  if (worst && worst.health !== 'Healthy')
    return { health: worst.health, reason: `${describe(worst.ref)}: ${worst.reason}` };
  return {
    health: 'Healthy',
    reason: objects.length === 1 ? 'Its object is healthy' : `All ${objects.length} objects are healthy`,
  };
}
