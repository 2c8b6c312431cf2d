import type { AddonActivity } from '@davit/api';
import { PodLogs } from '../../activity/PodLogs.tsx';
import { logQuery } from '../../data/queries.ts';
import { type AddonProps, useTabState } from './page-state.ts';

export function LogPanel({ cluster, addon, pods }: AddonProps & Pick<AddonActivity, 'pods'>) {
  const [state, change] = useTabState();
  return (
    <PodLogs
      pods={pods}
      none="This addon has no pods."
      state={state}
      change={change}
      queryOf={(request) => logQuery(cluster, addon.name, request)}
    />
  );
}
