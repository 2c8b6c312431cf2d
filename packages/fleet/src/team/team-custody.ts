import { type Addon, recordApprovalEvent } from '@davit/addons';
import type { TeamUser } from '@davit/api';
import type { Custody } from '../addons/custody.ts';
import type { ClusterSite } from '../clusters/cluster-site.ts';
import type { Surroundings } from '../surroundings.ts';
import { StoredPlans } from './stored-plans.ts';
import type { AuditLog } from './teamwork.ts';

interface Member extends Pick<Surroundings, 'store' | 'onError'> {
  user: TeamUser | undefined;
  /** Whether this fleet is the one that carries out the cluster's operations. */
  looksAfter: (cluster: string) => boolean;
  audit: AuditLog;
}

/** A user's fleet only approves. The replica whose share the cluster is does the work. */
export function teamCustody(site: ClusterSite, member: Member): Custody {
  const { user, store } = member;
  return {
    looksAfter: () => member.looksAfter(site.name),
    asApprover: true,
    takesOn(addon) {
      void auditApproval(site, member, addon);
      return false;
    },
    sharedPlans: user && new StoredPlans(store, { owner: user.name, cluster: site.name }),
  };
}

/** Never throws: the approval stands, and the addon's history has it too. */
async function auditApproval(site: ClusterSite, { audit, onError }: Member, addon: Addon): Promise<void> {
  const { id: operation, action, version, revision, approvedBy: user, actor } = addon.operation;
  const subject = { cluster: site.name, addon: addon.name, action, version, revision, operation };
  audit('approved', { user, groups: actor?.groups, ...subject });
  await recordApprovalEvent(site.access.own.client, addon).catch((error: unknown) =>
    onError(`recording an Event about ${addon.name} on ${site.name}`, error),
  );
}
