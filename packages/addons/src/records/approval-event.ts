import type { KubeClient } from '@davit/kube';
import { ADDON_KIND, type Addon } from './addon-resource.ts';

/** Says who approved what, where `kubectl describe` and event exporters look. */
export async function recordApprovalEvent(client: KubeClient, { name, uid, operation }: Addon): Promise<void> {
  const { id, action, version, approvedBy, approvedAt } = operation;
  await client.create({
    apiVersion: 'v1',
    kind: 'Event',
    // Events about cluster-scoped objects belong here.
    metadata: { namespace: 'default', name: `davit-${id}` },
    involvedObject: { ...ADDON_KIND, name, uid },
    type: 'Normal',
    reason: 'Approved',
    message: `${approvedBy} approved: ${action} ${name} ${version}`.trim(),
    source: { component: 'davit' },
    firstTimestamp: approvedAt,
    lastTimestamp: approvedAt,
    count: 1,
  });
}
