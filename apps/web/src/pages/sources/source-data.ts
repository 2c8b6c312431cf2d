import { queryOptions, useMutation } from '@tanstack/react-query';
import { api } from '../../data/api.ts';
import { queryClient } from '../../data/cache.ts';

export const sourcesQuery = queryOptions({
  queryKey: ['sources'],
  queryFn: ({ signal }) => api('listSources', {}, {}, signal),
});

/** Stays pending until the list shows the change. */
export function useSourceChange<Result, Input = void>(change: (input: Input) => Promise<Result>) {
  return useMutation({ mutationFn: change, onSuccess: () => queryClient.invalidateQueries(sourcesQuery) });
}
