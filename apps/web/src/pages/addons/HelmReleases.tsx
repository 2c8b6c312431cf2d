import { useQuery } from '@tanstack/react-query';
import { api } from '../../data/api.ts';
import { scopes } from '../../data/queries.ts';
import { usePlanner } from '../../data/use-planner.ts';
import { Button } from '../../ui/Button.tsx';
import { ErrorNotice } from '../../ui/Notice.tsx';
import { Panel } from '../../ui/Panel.tsx';
import { Tag } from '../../ui/Tag.tsx';

/** What Helm has installed. Someone who may not list Secrets sees nothing here, as with `helm list`. */
export function HelmReleases({ cluster }: { cluster: string }) {
  const planner = usePlanner(cluster);
  const { data: releases = [] } = useQuery({
    queryKey: [...scopes.cluster(cluster), 'helm-releases'],
    queryFn: ({ signal }) => api('listReleases', { cluster }, {}, signal),
  });
  if (releases.length === 0) return null;
  return (
    <Panel title="Helm releases" aside={<span className="text-xs text-muted">Taking one over restarts no pod</span>}>
      <ErrorNotice title="Could not make a plan" error={planner.error} className="m-4" />
      <ul className="divide-y">
        {releases.map(({ name, namespace, chart, version, status, reference }) => (
          <li key={reference} className="flex items-center justify-between gap-3 px-4 py-2">
            <div className="min-w-0 wrap-anywhere">
              <span className="font-semibold">{name}</span> {status !== 'deployed' && <Tag>{status}</Tag>}
              <p className="text-xs text-muted">
                {chart} {version} in {namespace}
              </p>
            </div>
            <Button
              busy={planner.busyWith === reference}
              onClick={() =>
                planner.review(reference, { action: 'enable', addons: [{ addon: reference }], adopt: true })
              }
            >
              Take over<span className="sr-only"> {name}</span>…
            </Button>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
