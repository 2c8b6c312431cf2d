import type { MatrixRow } from '@davit/api';
import { queryOptions } from '@tanstack/react-query';
import { api } from '../../data/api.ts';

export const matrixQuery = queryOptions({
  queryKey: ['matrix', 'rows'],
  queryFn: ({ signal }) => api('getMatrix', {}, {}, signal),
});

export function addonNames(rows: MatrixRow[] = []): string[] {
  return [...new Set(rows.flatMap(({ addons = [] }) => addons.map(({ name }) => name)))].sort();
}
