import { type AddonActivity, DavitError, type LogRequest, listAt, numberAt, stringAt } from '@davit/api';
import { assess, bySeverity } from '@davit/health';
import type { KubeClient } from '@davit/kube';
import { type KubeObject, keyOf } from '@davit/manifest';
import type { AddonState } from './observer.ts';
import { podsOf } from './related.ts';
import { byKey } from '../objects/lookup.ts';

const MOST_EVENTS = 200;
const LOG_LINES = 500;

async function podsOfAddon(client: KubeClient, { live }: AddonState): Promise<KubeObject[]> {
  return [...byKey((await Promise.all(live.map((object) => podsOf(client, object)))).flat()).values()];
}

export async function activityOf(client: KubeClient, state: AddonState): Promise<AddonActivity> {
  const namespaces = new Set(state.live.flatMap(({ metadata }) => metadata.namespace ?? []));
  const [pods, ...eventLists] = await Promise.all([
    podsOfAddon(client, state),
    ...[...namespaces].map((namespace) => client.list({ apiVersion: 'v1', kind: 'Event', namespace })),
  ]);
  const keys = new Set([...state.live, ...pods].map((object) => keyOf(object)));
  const events = eventLists.flat().map((event) => ({
    object: {
      apiVersion: stringAt(event, 'involvedObject', 'apiVersion') ?? 'v1',
      kind: stringAt(event, 'involvedObject', 'kind') ?? '',
      namespace: stringAt(event, 'involvedObject', 'namespace'),
      name: stringAt(event, 'involvedObject', 'name') ?? '',
    },
    warning: event.type === 'Warning',
    reason: stringAt(event, 'reason') ?? '',
    message: state.masker.text(stringAt(event, 'message') ?? ''),
    count: numberAt(event, 'series', 'count') ?? numberAt(event, 'count') ?? 1,
    at:
      stringAt(event, 'series', 'lastObservedTime') ??
      stringAt(event, 'lastTimestamp') ??
      stringAt(event, 'eventTime') ??
      event.metadata.creationTimestamp ??
      '',
  }));
  const concernsAddon = ({ object }: (typeof events)[number]) =>
    keys.has(keyOf(object)) ||
    (object.kind === 'ReplicaSet' &&
      keys.has(keyOf({ ...object, kind: 'Deployment', name: object.name.replace(/-[^-]+$/, '') })));
  return {
    pods: pods
      .map((pod) => {
        const { health, reason } = assess(pod);
        const containers = ['containers', 'initContainers'].flatMap((field) =>
          listAt(pod, 'spec', field).flatMap((container) => stringAt(container, 'name') ?? []),
        );
        const restarts = listAt(pod, 'status', 'containerStatuses').reduce<number>(
          (sum, status) => sum + (numberAt(status, 'restartCount') ?? 0),
          0,
        );
        return {
          namespace: pod.metadata.namespace ?? '',
          name: pod.metadata.name,
          containers,
          restarts,
          health,
          reason: state.masker.text(reason),
        };
      })
      .sort(bySeverity),
    events: events
      .filter(concernsAddon)
      .sort((a, b) => b.at.localeCompare(a.at))
      .slice(0, MOST_EVENTS),
  };
}

export async function logOf(
  client: KubeClient,
  state: AddonState,
  { namespace, pod, container, previous }: LogRequest,
): Promise<string> {
  const ref = { apiVersion: 'v1', kind: 'Pod', namespace, name: pod };
  if (!byKey(await podsOfAddon(client, state)).has(keyOf(ref))) {
    throw new DavitError('not-found', `${state.addon.name} has no pod ${namespace}/${pod}.`);
  }
  const query = { container, previous, tailLines: LOG_LINES, limitBytes: 2 ** 20 };
  return state.masker.text(
    await client.transport.text({ path: `${await client.pathOf(ref)}/log`, query, accept: '*/*' }),
  );
}
