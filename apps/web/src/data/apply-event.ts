import type { AddonSummary, Cluster, ServerEvent } from '@davit/api';
import { patch, queryClient, refresh } from './cache.ts';
import { addonsQuery, clustersQuery, scopes, sessionQuery } from './queries.ts';

export function applyEvent(event: ServerEvent) {
  switch (event.type) {
    case 'session':
      return patch(sessionQuery.queryKey, 'session', () => event.session);
    case 'clusters':
      return replaceClusters(event.clusters);
    case 'addon':
      return replaceAddon(event.cluster, event.addon.name, [event.addon]);
    case 'changed':
      return refresh(event.topic);
    case 'addon-gone':
      return replaceAddon(event.cluster, event.name, []);
  }
}

function replaceClusters(clusters: Cluster[]) {
  const before = new Map(queryClient.getQueryData(clustersQuery.queryKey)?.map(({ name, status }) => [name, status]));
  patch(clustersQuery.queryKey, 'clusters', () => clusters);
  for (const { name, status } of clusters) {
    if (status === 'reachable' && before.get(name) !== 'reachable') refresh(scopes.cluster(name));
  }
}

function replaceAddon(cluster: string, name: string, replacement: AddonSummary[]) {
  patch<AddonSummary[]>(addonsQuery(cluster).queryKey, `addon/${name}`, (addons) => [
    ...addons.filter((addon) => addon.name !== name),
    ...replacement,
  ]);
  refresh(scopes.addon(cluster, name));
  refresh(scopes.manifestLists(cluster));
}
