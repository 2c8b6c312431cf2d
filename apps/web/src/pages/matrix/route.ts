import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { rootRoute } from '../../shell/route.ts';
import { searchKeys } from '../../shell/search-params.ts';

export const matrixRoutes = [
  createRoute({
    getParentRoute: () => rootRoute,
    path: 'compare',
    validateSearch: searchKeys('addon', 'left', 'right'),
    component: lazyRouteComponent(() => import('./ComparePage.tsx'), 'ComparePage'),
  }),
  createRoute({
    getParentRoute: () => rootRoute,
    path: 'upgrade-check',
    validateSearch: searchKeys('version'),
    component: lazyRouteComponent(() => import('./UpgradeCheckPage.tsx'), 'UpgradeCheckPage'),
  }),
] as const;
