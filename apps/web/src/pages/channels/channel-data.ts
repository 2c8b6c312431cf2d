import type { Plan } from '@davit/api';
import { queryOptions, useMutation } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { api } from '../../data/api.ts';
import { queryClient } from '../../data/cache.ts';
import { planQuery, scopes } from '../../data/queries.ts';

export const channelsQuery = (cluster: string) =>
  queryOptions({
    queryKey: [...scopes.cluster(cluster), 'channels'],
    queryFn: ({ signal }) => api('listChannels', { cluster }, {}, signal),
    // Nothing tells of a change to a channel's file.
    refetchOnMount: 'always',
  });

export const channelManifestQuery = (cluster: string, location: string, name: string) =>
  queryOptions({
    queryKey: [...channelsQuery(cluster).queryKey, 'manifest', location, name],
    queryFn: ({ signal }) => api('getChannelManifest', { cluster }, { location, name }, signal),
  });

export function useAddChannel(cluster: string) {
  return useMutation({
    mutationFn: (channel: { name: string; location: string }) => api('addChannel', {}, channel),
    onSuccess: () => queryClient.invalidateQueries({ queryKey: channelsQuery(cluster).queryKey }),
  });
}

export function useRemoveChannel(cluster: string) {
  return useMutation({
    mutationFn: (channel: string) => api('removeChannel', { channel }, {}),
    onSuccess: () => queryClient.invalidateQueries({ queryKey: channelsQuery(cluster).queryKey }),
  });
}

/** Makes a plan, which writes nothing, and opens its review. */
export function useReview<Input>(cluster: string, makePlan: (input: Input) => Promise<Plan>) {
  const navigate = useNavigate();
  return useMutation({
    mutationFn: makePlan,
    onSuccess(plan) {
      queryClient.setQueryData(planQuery(cluster, plan.id).queryKey, plan);
      return navigate({ to: '/clusters/$cluster/review/$plan', params: { cluster, plan: plan.id } });
    },
  });
}
