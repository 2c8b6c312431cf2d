import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { searchKeys } from '../../shell/search-params.ts';
import { clusterRoute } from '../cluster/route.ts';

export const reviewRoute = createRoute({
  getParentRoute: () => clusterRoute,
  path: 'review/$plan',
  validateSearch: searchKeys('diff', 'outdated'),
  component: lazyRouteComponent(() => import('./ReviewPage.tsx'), 'ReviewPage'),
});
