import { createRoute, lazyRouteComponent, redirect } from '@tanstack/react-router';
import { rootRoute } from '../../shell/route.ts';

export const clusterRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: 'clusters/$cluster',
  component: lazyRouteComponent(() => import('./ClusterFrame.tsx'), 'ClusterFrame'),
});

export const clusterIndexRoute = createRoute({
  getParentRoute: () => clusterRoute,
  path: '/',
  beforeLoad: ({ params }) => {
    throw redirect({ to: '/clusters/$cluster/addons', params, replace: true });
  },
});
