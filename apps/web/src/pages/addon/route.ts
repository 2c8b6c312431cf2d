import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { searchKeys } from '../../shell/search-params.ts';
import { clusterRoute } from '../cluster/route.ts';

export const addonRoute = createRoute({
  getParentRoute: () => clusterRoute,
  path: 'addons/$addon',
  validateSearch: searchKeys('tab', 'pod', 'container', 'previous', 'q', 'object', 'view'),
  component: lazyRouteComponent(() => import('./AddonPage.tsx'), 'AddonPage'),
});
