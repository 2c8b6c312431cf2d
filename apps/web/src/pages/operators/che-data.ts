import { queryOptions } from '@tanstack/react-query';
import { api } from '../../data/api.ts';
import { topic } from './places.ts';

export const CHE_CLUSTERS = 'checlusters.org.eclipse.che';

export const cheQuery = (cluster: string) =>
  queryOptions({ queryKey: topic(cluster, 'che'), queryFn: ({ signal }) => api('getChe', { cluster }, {}, signal) });
