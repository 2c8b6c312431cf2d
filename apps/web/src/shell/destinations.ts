import { useQuery } from '@tanstack/react-query';
import { type AnyRoute, type LinkOptions, useParams, useRouter } from '@tanstack/react-router';
import type { LucideIcon } from 'lucide-react';
import { sessionQuery } from '../data/queries.ts';

interface Destination {
  label: string;
  icon: LucideIcon;
  /** Pressed after `g`. */
  key: string;
  /** A team server refuses its data to everyone else, so it is not offered to them. */
  forAdministrators?: boolean;
}

declare module '@tanstack/react-router' {
  interface StaticDataRouteOption {
    /** Offers the route in the top bar, or as a tab if it lies under a cluster. */
    destination?: Destination;
  }
}

/** The places that routes offer, in the order of their registration. */
export function useDestinations() {
  const routes: AnyRoute[] = Object.values(useRouter().routesById);
  const { cluster } = useParams({ strict: false });
  const user = useQuery(sessionQuery).data?.user;
  const all = routes.flatMap((route) => {
    const destination = route.options.staticData?.destination;
    const to = String(route.fullPath);
    if (user && !user.administrator && destination?.forAdministrators) return [];
    const link = { to, params: { cluster } } as LinkOptions;
    return destination ? [{ ...destination, link, inCluster: to.includes('$cluster') }] : [];
  });
  const sections = all.filter(({ inCluster }) => !inCluster);
  const clusterTabs = all.filter(({ inCluster }) => inCluster);
  return { cluster, sections, clusterTabs, available: cluster === undefined ? sections : all };
}
