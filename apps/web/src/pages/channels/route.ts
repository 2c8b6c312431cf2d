import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { RadioTower } from 'lucide-react';
import { searchKeys } from '../../shell/search-params.ts';
import { clusterRoute } from '../cluster/route.ts';

export const channelsRoutes = [
  createRoute({
    getParentRoute: () => clusterRoute,
    path: 'channels',
    validateSearch: searchKeys('channel', 'entry'),
    staticData: { destination: { label: 'Channels', icon: RadioTower, key: 'h', forAdministrators: true } },
    component: lazyRouteComponent(() => import('./ChannelsPage.tsx'), 'ChannelsPage'),
  }),
] as const;
