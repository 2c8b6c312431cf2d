import type { FleetReview } from '@davit/api';
import { queryOptions, useMutation } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { api } from '../../data/api.ts';
import { queryClient } from '../../data/cache.ts';

export const rolloutQuery = (rollout: string) =>
  queryOptions({
    queryKey: ['rollouts', rollout],
    queryFn: ({ signal }) => api('getRollout', { rollout }, {}, signal),
  });

export const fleetReviewQuery = (review: string) =>
  queryOptions({
    queryKey: ['fleet-review', review],
    queryFn: () => api('getFleetReview', { review }, {}),
    staleTime: 'static',
  });

/** Makes a review, which writes nothing, and opens it. */
export function useFleetPlanner<Input>(plan: (input: Input) => Promise<FleetReview>, { replace = false } = {}) {
  const navigate = useNavigate();
  return useMutation({
    mutationFn: plan,
    onSuccess(review) {
      queryClient.setQueryData(fleetReviewQuery(review.id).queryKey, review);
      return navigate({ to: '/rollouts/review/$review', params: { review: review.id }, replace });
    },
  });
}
