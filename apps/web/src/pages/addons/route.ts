import { createRoute, lazyRouteComponent, linkOptions } from '@tanstack/react-router';
import { Blocks } from 'lucide-react';
import { searchKeys } from '../../shell/search-params.ts';
import { clusterRoute } from '../cluster/route.ts';

export const addonsRoute = createRoute({
  getParentRoute: () => clusterRoute,
  path: 'addons',
  validateSearch: searchKeys('q', 'category', 'show'),
  staticData: { destination: { label: 'Addons', icon: Blocks, key: 'a' } },
  component: lazyRouteComponent(() => import('./AddonsPage.tsx'), 'AddonsPage'),
});

export function addonsLink(cluster: string) {
  return linkOptions({ to: '/clusters/$cluster/addons', params: { cluster } });
}
