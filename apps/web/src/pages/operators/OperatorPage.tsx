import type { OperatorKind } from '@davit/api';
import { useQuery } from '@tanstack/react-query';
import { getRouteApi, Link } from '@tanstack/react-router';
import { PodLogs } from '../../activity/PodLogs.tsx';
import { api } from '../../data/api.ts';
import { Panel } from '../../ui/Panel.tsx';
import { ChePanel } from './ChePanel.tsx';
import { CHE_CLUSTERS } from './che-data.ts';
import { Counts } from './Counts.tsx';
import { ObjectList } from './ObjectList.tsx';
import { kindLink, operatorsLink, topic } from './places.ts';
import { Subject } from './Subject.tsx';
import { VerdictCard } from './VerdictCard.tsx';

const route = getRouteApi('/clusters/$cluster/operators/$operator');

export function OperatorPage() {
  const at = route.useParams();
  const { cluster } = at;
  const state = route.useSearch();
  const navigate = route.useNavigate();
  const queryKey = topic(cluster, 'operator', at.operator);
  const query = useQuery({ queryKey, queryFn: ({ signal }) => api('getOperator', at, {}, signal) });
  return (
    <Subject
      query={query}
      name={query.data?.name ?? at.operator}
      aside={query.data?.version}
      up={{ label: `Operators of ${cluster}`, link: operatorsLink(cluster) }}
    >
      {(operator) => (
        <>
          <VerdictCard verdict={operator}>
            {operator.addon && (
              <p className="text-xs text-muted">
                Installed by the addon{' '}
                <Link
                  to="/clusters/$cluster/addons/$addon"
                  params={{ cluster, addon: operator.addon }}
                  className="link"
                >
                  {operator.addon}
                </Link>
              </p>
            )}
          </VerdictCard>
          {operator.kinds.some(({ name }) => name === CHE_CLUSTERS) && <ChePanel cluster={cluster} />}
          <div className="grid items-start gap-4 lg:grid-cols-2">
            <Kinds cluster={cluster} kinds={operator.kinds} />
            <div className="grid min-w-0 gap-4">
              <Panel title="Controller">
                <ObjectList cluster={cluster} objects={operator.parts} none={operator.controller.reason} />
              </Panel>
              {operator.pods.length > 0 && (
                <PodLogs
                  pods={operator.pods}
                  state={state}
                  change={(next) =>
                    void navigate({ search: (old) => ({ ...old, ...next }), replace: true, resetScroll: false })
                  }
                  queryOf={(request) => ({
                    queryKey: [...queryKey, request],
                    queryFn: ({ signal }) => api('getOperatorLog', at, request, signal),
                  })}
                />
              )}
            </div>
          </div>
        </>
      )}
    </Subject>
  );
}

function Kinds({ cluster, kinds }: { cluster: string; kinds: OperatorKind[] }) {
  return (
    <Panel title="Kinds">
      <ul className="divide-y">
        {kinds.map((kind) => (
          <li key={kind.name} className="px-4 py-2 wrap-anywhere">
            <div className="flex flex-wrap justify-between gap-x-4">
              <Link {...kindLink(cluster, kind.name)} className="link font-medium">
                {kind.kind}
              </Link>
              <Counts counts={kind.counts} kinds={[kind]} />
            </div>
            <p className="text-xs text-muted">
              {[kind.name, [...kind.evidence, kind.unread].join(' ').trim()].filter(Boolean).join('. ')}
            </p>
          </li>
        ))}
        {kinds.length === 0 && <li className="px-4 py-3 text-muted">It has no custom kind on this cluster.</li>}
      </ul>
    </Panel>
  );
}
