import type { KubeClient } from '@davit/kube';
import {
  type Directives,
  type KubeObject,
  type ManagedFieldsEntry,
  mergeFieldSets,
  refOf,
  selects,
} from '@davit/manifest';
import { type Applier, addonsMarkedOn } from './ownership.ts';

const INSTALLERS = new Set(['kubectl-client-side-apply', 'kubectl-create', 'before-first-apply', 'helm']);

/** Whoever put the object there from a manifest. Controllers and edits by hand are not installers. */
export function isInstaller({ manager = '', operation, subresource }: ManagedFieldsEntry): boolean {
  return !subresource && (INSTALLERS.has(manager) || (manager === 'kubectl' && operation === 'Apply'));
}

/** Whose fields become the applier's. With a shared manager, that is what the other tool would take too. */
export function isAbsorbed(entry: ManagedFieldsEntry, { manager, shared }: Applier): boolean {
  const isOtherTools =
    entry.operation === 'Update' && !entry.subresource && [manager, 'kubectl-edit'].includes(entry.manager ?? '');
  return isInstaller(entry) || (shared && isOtherTools);
}

/** Makes those fields ours. Otherwise they would outlive every apply that leaves them out. */
export async function absorbInstallers(
  client: KubeClient,
  live: KubeObject,
  applier: Applier,
  signal: AbortSignal,
): Promise<void> {
  const { manager } = applier;
  const entries = live.metadata.managedFields ?? [];
  if (!entries.some((entry) => isAbsorbed(entry, applier))) return;
  const absorbed = entries.filter(
    (entry) => isAbsorbed(entry, applier) || (entry.manager === manager && !entry.subresource),
  );
  const fieldsV1 = mergeFieldSets(absorbed.map((entry) => entry.fieldsV1 ?? {}));
  const managedFields = [
    ...entries.filter((entry) => !absorbed.includes(entry)),
    { ...absorbed[0], manager, operation: 'Apply', fieldsV1 },
  ];
  await client.patch(
    refOf(live),
    'merge',
    { metadata: { resourceVersion: live.metadata.resourceVersion, managedFields } },
    { signal },
  );
}

/** Whether the tool that a revision stands in for has made this object, so that no consent is needed. */
export function isInherited(
  live: KubeObject,
  { fieldManager, inheritsLabels }: Directives,
  hasReceipt: boolean,
): boolean {
  const { managedFields = [], labels } = live.metadata;
  if (managedFields.some(({ manager }) => manager !== undefined && manager === fieldManager)) return true;
  if (addonsMarkedOn(live).length > 0) return false;
  return hasReceipt || (inheritsLabels !== undefined && selects({ matchLabels: inheritsLabels }, labels));
}

/** A GitOps controller that would undo what Davit applies. */
export function gitOpsManagerOf({ metadata }: KubeObject): string | undefined {
  const { labels = {}, annotations = {}, managedFields = [] } = metadata;
  const managers = managedFields.map(({ manager = '' }) => manager);
  const named = (tool: string, name: string | undefined) => (name ? `${tool} (${name})` : tool);
  const application =
    annotations['argocd.argoproj.io/tracking-id']?.split(':')[0] ?? labels['argocd.argoproj.io/instance'];
  if (application || managers.some((manager) => manager.startsWith('argocd'))) return named('Argo CD', application);
  const release = labels['kustomize.toolkit.fluxcd.io/name'] ?? labels['helm.toolkit.fluxcd.io/name'];
  if (release || managers.includes('kustomize-controller')) return named('Flux', release);
  return undefined;
}
