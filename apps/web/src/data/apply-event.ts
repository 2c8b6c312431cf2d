import type { AddonSummary, Cluster, ServerEvent } from '@davit/api';
import { patch, queryClient, refresh } from './cache.ts';
import { addonsQuery, clustersQuery, scopes, sessionQuery } from './queries.ts';
import { isAnswering } from './use-cluster.ts';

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
  const answered = new Set(
    queryClient
      .getQueryData(clustersQuery.queryKey)
      ?.filter(isAnswering)
      .map(({ name }) => name),
  );
  patch(clustersQuery.queryKey, 'clusters', () => clusters);
  for (const { name } of clusters.filter(isAnswering)) {
    if (!answered.has(name)) refresh(scopes.cluster(name));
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
