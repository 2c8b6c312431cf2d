import { DavitError } from '@davit/api';
import type { ManagedCluster } from '../clusters/managed-cluster.ts';
import type { Fleet } from '../fleet.ts';
import type { RolloutRecord } from './records.ts';

/** The one way in which a rollout gets at a cluster. Without a rollout, the work is a review for whoever asks. */
export function clusterFor(fleet: Fleet, context: string, _rollout?: RolloutRecord): ManagedCluster {
  return fleet.clusters.open(context);
}

/** The UID of `kube-system`, or the address for a user who may not read that. Throws unless the cluster answers. */
export async function identify(cluster: ManagedCluster): Promise<string> {
  if (cluster.summary(false).status !== 'reachable') await cluster.check();
  const { status, id, server, version, message } = cluster.summary(false);
  if (status === 'reachable' || (status === 'slow' && version)) return id ?? server;
  throw new DavitError('unreachable', message ?? `${cluster.name} does not answer.`);
}
