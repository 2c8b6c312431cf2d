import { type ClusterNote, messageOf } from '@davit/api';
import type { Revision } from '@davit/manifest';
import type { ManagedCluster } from '../clusters/managed-cluster.ts';
import { identify } from './cluster-for.ts';

export interface Installed {
  cluster: ManagedCluster;
  /** By addon name. They hold secret values. */
  revisions: Map<string, Revision>;
}

/** The approved revisions of each distinct cluster. A context that was not opened runs no credential plugin. */
export async function readInstalled(
  clusters: ManagedCluster[],
): Promise<{ installed: Installed[]; unread: ClusterNote[] }> {
  const unread: ClusterNote[] = [];
  const read = async (cluster: ManagedCluster) => {
    try {
      const id = await identify(cluster);
      return [{ id, cluster, revisions: await cluster.access.approvedRevisions() }];
    } catch (error) {
      unread.push({ cluster: cluster.name, message: messageOf(error) });
      return [];
    }
  };
  const all = (await Promise.all(clusters.map(read))).flat();
  return {
    installed: all.filter(({ id }, index) => all.findIndex((other) => other.id === id) === index),
    unread: unread.sort((a, b) => a.cluster.localeCompare(b.cluster)),
  };
}
