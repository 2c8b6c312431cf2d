import { createRouter } from '@tanstack/react-router';
import { addonRoute } from './pages/addon/route.ts';
import { addonsRoute } from './pages/addons/route.ts';
import { clusterIndexRoute, clusterRoute } from './pages/cluster/route.ts';
import { clustersRoute } from './pages/clusters/route.ts';
import { manifestsRoute } from './pages/manifests/route.ts';
import { matrixRoutes } from './pages/matrix/route.ts';
import { reviewRoute } from './pages/review/route.ts';
import { sourcesRoutes } from './pages/sources/route.ts';
import { provisionRoutes } from './pages/provision/route.ts';
import { rolloutsRoutes } from './pages/rollouts/route.ts';
import { operatorsRoutes } from './pages/operators/route.ts';
import { channelsRoutes } from './pages/channels/route.ts';
import { Crashed, NoSuchPage } from './shell/DeadEnds.tsx';
import { rootRoute } from './shell/route.ts';
import { parseSearch, stringifySearch } from './shell/search-params.ts';

/**
 * A page is a folder in `pages/` and an entry here. Where its route has `staticData.destination`, it also appears in
 * the top bar or among the cluster's tabs, in the command palette, and under `g` and its key.
 */
const routeTree = rootRoute.addChildren([
  clustersRoute,
  clusterRoute.addChildren([
    clusterIndexRoute,
    addonsRoute,
    manifestsRoute,
    addonRoute,
    reviewRoute,
    ...channelsRoutes,
    ...operatorsRoutes,
  ]),
  ...matrixRoutes,
  ...rolloutsRoutes,
  ...sourcesRoutes,
  ...provisionRoutes,
]);

export const router = createRouter({
  routeTree,
  parseSearch,
  stringifySearch,
  defaultPreload: 'intent',
  defaultErrorComponent: Crashed,
  defaultNotFoundComponent: NoSuchPage,
});

declare module '@tanstack/react-router' {
  interface Register {
    router: typeof router;
  }
}
