import type { KubeClient } from '@davit/kube';
import { type KubeObject, type ManagedFieldsEntry, mergeFieldSets, refOf } from '@davit/manifest';

const INSTALLERS = new Set(['kubectl-client-side-apply', 'kubectl-create', 'before-first-apply', 'helm']);

/** Whoever put the object there from a manifest. Controllers and edits by hand are not installers. */
export function isInstaller({ manager = '', operation, subresource }: ManagedFieldsEntry): boolean {
  return !subresource && (INSTALLERS.has(manager) || (manager === 'kubectl' && operation === 'Apply'));
}

/** Makes the installers' fields ours. Otherwise they would outlive every apply that leaves them out. */
export async function absorbInstallers(
  client: KubeClient,
  live: KubeObject,
  manager: string,
  signal: AbortSignal,
): Promise<void> {
  const entries = live.metadata.managedFields ?? [];
  if (!entries.some(isInstaller)) return;
  const absorbed = entries.filter((entry) => isInstaller(entry) || (entry.manager === manager && !entry.subresource));
  const ours = {
    ...absorbed[0],
    manager,
    operation: 'Apply',
    fieldsV1: mergeFieldSets(absorbed.map(({ fieldsV1 = {} }) => fieldsV1)),
  };
  const managedFields = [...entries.filter((entry) => !absorbed.includes(entry)), ours];
  await client.patch(
    refOf(live),
    'merge',
    { metadata: { resourceVersion: live.metadata.resourceVersion, managedFields } },
    { signal },
  );
}
