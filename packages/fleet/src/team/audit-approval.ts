import { type Addon, recordApprovalEvent } from '@davit/addons';
import type { ClusterSite } from '../clusters/cluster-site.ts';
import type { Surroundings } from '../surroundings.ts';

/** Never throws: the approval stands, and the addon's history has it too. */
export async function auditApproval(site: ClusterSite, { team, onError }: Surroundings, addon: Addon): Promise<void> {
  const { id: operation, action, version, revision, approvedBy: user, actor } = addon.operation;
  const subject = { cluster: site.name, addon: addon.name, action, version, revision, operation };
  team?.audit('approved', { user, groups: actor?.groups, ...subject });
  await recordApprovalEvent(site.access.own.client, addon).catch((error: unknown) =>
    onError(`recording an Event about ${addon.name} on ${site.name}`, error),
  );
}
