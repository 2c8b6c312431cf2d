import { isEnabled } from '@davit/addons';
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
      const { records, revisions } = cluster.access;
      const entries = (await records.list())
        .filter(isEnabled)
        .flatMap(({ name, operation: { revision } }) => (revision ? [{ name, revision }] : []))
        .map(async ({ name, revision }) => [name, await revisions.load(name, revision)] as const);
      return [{ id, cluster, revisions: new Map(await Promise.all(entries)) }];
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
