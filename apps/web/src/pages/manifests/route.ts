import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { FileCode } from 'lucide-react';
import { searchKeys } from '../../shell/search-params.ts';
import { clusterRoute } from '../cluster/route.ts';

export const manifestsRoute = createRoute({
  getParentRoute: () => clusterRoute,
  path: 'manifests',
  validateSearch: searchKeys('addon', 'q', 'object', 'view'),
  staticData: { destination: { label: 'Manifests', icon: FileCode, key: 'm' } },
  component: lazyRouteComponent(() => import('./ManifestsPage.tsx'), 'ManifestsPage'),
});
