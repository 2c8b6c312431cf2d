export const takeoverRoutes = {
  listReleases: { method: 'GET', path: '/clusters/:cluster/helm-releases' },
  listKeptChanges: { method: 'GET', path: '/clusters/:cluster/addons/:addon/kept-changes' },
} as const;
