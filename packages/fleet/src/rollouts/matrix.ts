import { type MatrixCell, type MatrixRow, messageOf } from '@davit/api';
import type { ManagedCluster } from '../clusters/managed-cluster.ts';
import type { Fleet } from '../fleet.ts';

/** The watches answer at once when they are warm. The page is told of the others as they come in. */
const PATIENCE_MS = 1000;

/** Reads only clusters that have answered, so it runs no credential plugin and waits for no dead one. */
export function readMatrix(fleet: Fleet): Promise<MatrixRow[]> {
  return Promise.all(
    fleet.clusters.all().map(async (cluster) => {
      const row = { cluster: cluster.name };
      if (!cluster.addons.feed.counts) return row;
      let timer: NodeJS.Timeout | undefined;
      const late = new Promise<MatrixRow>((resolve) => {
        timer = setTimeout(resolve, PATIENCE_MS, row);
      });
      const read = cellsOf(cluster).then(
        (addons) => ({ ...row, addons }),
        (error: unknown) => ({ ...row, problem: messageOf(error) }),
      );
      return Promise.race([read, late]).finally(() => clearTimeout(timer));
    }),
  );
}

async function cellsOf({ addons }: ManagedCluster): Promise<MatrixCell[]> {
  const summaries = await Promise.all((await addons.monitor.names()).map((name) => addons.listing.summary(name)));
  return summaries
    .flatMap((summary) => (summary?.enabled ? [summary] : []))
    .map(({ name, version, health, sync, reason }) => ({ name, version, health, sync, reason }));
}
