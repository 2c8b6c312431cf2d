import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { Server } from 'lucide-react';
import { rootRoute } from '../../shell/route.ts';
import { searchKeys } from '../../shell/search-params.ts';

export const clustersRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: '/',
  validateSearch: searchKeys('q', 'show', 'addon'),
  staticData: { destination: { label: 'Clusters', icon: Server, key: 'c' } },
  component: lazyRouteComponent(() => import('./ClustersPage.tsx'), 'ClustersPage'),
});
