import type { Cluster } from '@davit/api';
import { useQuery } from '@tanstack/react-query';
import { Link, Outlet, useMatches, useParams } from '@tanstack/react-router';
import { Compass, RotateCw } from 'lucide-react';
import { useEffect, useState } from 'react';
import { explain } from '../../data/api.ts';
import { queryClient } from '../../data/cache.ts';
import { clustersQuery, scopes, sessionQuery } from '../../data/queries.ts';
import { isAnswering, useOpenCluster } from '../../data/use-cluster.ts';
import { reachabilityLooks } from '../../status/looks.ts';
import { Age } from '../../ui/Age.tsx';
import { Button, buttonClass } from '../../ui/Button.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Loading, QueryView } from '../../ui/QueryView.tsx';
import { ClusterHeader } from './ClusterHeader.tsx';

/** Surrounds every page of a cluster, and deals for all of them with a cluster that does not answer. */
export function ClusterFrame() {
  const name = useParams({ from: '/clusters/$cluster' }).cluster;
  const starting = useQuery(sessionQuery).data?.sandbox.state === 'starting';
  return (
    <QueryView query={useQuery(clustersQuery)} what="the cluster">
      {(clusters) => {
        const cluster = clusters.find((candidate) => candidate.name === name);
        if (cluster) return <KnownCluster key={name} cluster={cluster} />;
        if (starting) return <Loading what="the sandbox" />;
        return (
          <EmptyState icon={Compass} level="h1" title={`Your kubeconfig has no context named ${name}`}>
            <Link to="/" className={buttonClass()}>
              See all clusters
            </Link>
          </EmptyState>
        );
      }}
    </QueryView>
  );
}

function KnownCluster({ cluster }: { cluster: Cluster }) {
  const { name, status, lastSeenAt } = cluster;
  const tab = useMatches({ select: (matches) => matches.at(-1)?.staticData.destination?.label });
  const { mutate: open, isPending, error } = useOpenCluster(name);
  const [reachableOnEntry] = useState(status === 'reachable');
  useEffect(() => {
    if (!reachableOnEntry) open();
  }, [reachableOnEntry, open]);

  const answering = isAnswering(cluster);
  const hasData = queryClient.getQueriesData({ queryKey: scopes.cluster(name) }).some(([, data]) => data);
  const look = reachabilityLooks[status];
  const message = error ? explain(error) : cluster.message;
  const retry = (
    <Button icon={RotateCw} busy={isPending} onClick={() => open()}>
      Retry
    </Button>
  );

  return (
    <div data-stale={!answering} className="contents">
      {tab && <ClusterHeader cluster={cluster} tab={tab} />}
      {!answering && hasData && (
        <Notice tone="warn" icon={look.icon} title={`${name}: ${look.label.toLowerCase()}`} action={retry} live>
          <p>{message}</p>
          What you see is stale{lastSeenAt && ': the cluster last answered '}
          {lastSeenAt && <Age at={lastSeenAt} />}.
        </Notice>
      )}
      {answering || hasData ? (
        <Outlet />
      ) : (
        <EmptyState
          icon={look.icon}
          tone={look.tone}
          level={tab ? 'h2' : 'h1'}
          title={`${name}: ${look.label.toLowerCase()}`}
          detail={`${message ?? 'Waiting for its first answer.'}\n${advice[status] ?? 'This page fills in as soon as it answers.'}`}
        >
          {retry}
        </EmptyState>
      )}
    </div>
  );
}

const advice: Partial<Record<Cluster['status'], string>> = {
  unauthorized: 'Renew your credentials as you would for kubectl, then retry.',
  'sign-in-needed': 'Its credential plugin may ask you to sign in, in a browser or in Davit’s terminal.',
  misconfigured: 'Mend the context in your kubeconfig. Davit reads the file again when it changes.',
};
