import type { Workshop } from '../source.ts';
import { ChartRepository } from './chart-repository.ts';
import { httpRemote } from './http-remote.ts';
import { ociRemote } from './oci-remote.ts';

/** For a registry, `chart` names the one chart whose newest version a refresh asks for. */
export function chartRepository(
  workshop: Workshop,
  location: string,
  { caFile, chart }: { caFile?: string; chart?: string } = {},
): ChartRepository {
  const base = location.replace(/\/+$/, '');
  return base.startsWith('oci://')
    ? new ChartRepository(workshop, `${base}/${chart}`, ociRemote(workshop, base, { caFile, chart }))
    : new ChartRepository(workshop, base, httpRemote(workshop, base, caFile));
}
