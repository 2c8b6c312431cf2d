import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { Library } from 'lucide-react';
import { rootRoute } from '../../shell/route.ts';
import { searchKeys } from '../../shell/search-params.ts';

export const sourcesRoutes = [
  createRoute({
    getParentRoute: () => rootRoute,
    path: 'sources',
    validateSearch: searchKeys('q', 'source'),
    staticData: { destination: { label: 'Sources', icon: Library, key: 's', forAdministrators: true } },
    component: lazyRouteComponent(() => import('./SourcesPage.tsx'), 'SourcesPage'),
  }),
] as const;
