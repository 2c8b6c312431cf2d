import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { Hammer } from 'lucide-react';
import { rootRoute } from '../../shell/route.ts';
import { searchKeys } from '../../shell/search-params.ts';

export const provisionRoutes = [
  createRoute({
    getParentRoute: () => rootRoute,
    path: 'provision',
    staticData: { destination: { label: 'Provision', icon: Hammer, key: 'p', forAdministrators: true } },
    component: lazyRouteComponent(() => import('./ProvisionPage.tsx'), 'ProvisionPage'),
  }),
  createRoute({
    getParentRoute: () => rootRoute,
    path: 'provision/$workspace',
    validateSearch: searchKeys('view', 'asset', 'input'),
    component: lazyRouteComponent(() => import('./WorkspacePage.tsx'), 'WorkspacePage'),
  }),
] as const;
