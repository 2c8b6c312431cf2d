import type { PlanRequest, Toggle } from '@davit/api';
import { hasStatus } from '@davit/kube';
import type { ManagedCluster } from '../clusters/managed-cluster.ts';
import { lacksContext } from '../minikube/profile-clusters.ts';

export function isToggle(request: PlanRequest): request is Toggle {
  return request.action === 'enable' || request.action === 'disable';
}

/** Whether an error came from a cluster that is stopped or cannot be reached. */
export async function isAway(cluster: ManagedCluster, error: unknown): Promise<boolean> {
  // A certificate that is not trusted does not mend itself.
  const isSilent = hasStatus(error, 0) && error.passing;
  if (!isSilent && !lacksContext(cluster.context)) return false;
  await cluster.check();
  return !['reachable', 'unauthorized', 'misconfigured'].includes(cluster.summary(false).status);
}
