import { type AddonActivity, type LogRequest, listAt, numberAt, stringAt } from '@davit/api';
import type { KubeObject, Masker } from '@davit/manifest';
import type { KubeClient } from './client.ts';

const LOG_LINES = 500;

export function eventSummary(event: KubeObject, masker: Pick<Masker, 'text'>): AddonActivity['events'][number] {
  return {
    object: {
      apiVersion: stringAt(event, 'involvedObject', 'apiVersion') ?? 'v1',
      kind: stringAt(event, 'involvedObject', 'kind') ?? '',
      namespace: stringAt(event, 'involvedObject', 'namespace'),
      name: stringAt(event, 'involvedObject', 'name') ?? '',
    },
    warning: event.type === 'Warning',
    reason: stringAt(event, 'reason') ?? '',
    message: masker.text(stringAt(event, 'message') ?? ''),
    count: numberAt(event, 'series', 'count') ?? numberAt(event, 'count') ?? 1,
    at:
      stringAt(event, 'series', 'lastObservedTime') ??
      stringAt(event, 'lastTimestamp') ??
      stringAt(event, 'eventTime') ??
      event.metadata.creationTimestamp ??
      '',
  };
}

export function podSummary(pod: KubeObject): Omit<AddonActivity['pods'][number], 'health' | 'reason'> {
  return {
    namespace: pod.metadata.namespace ?? '',
    name: pod.metadata.name,
    containers: ['containers', 'initContainers'].flatMap((field) =>
      listAt(pod, 'spec', field).flatMap((container) => stringAt(container, 'name') ?? []),
    ),
    restarts: listAt(pod, 'status', 'containerStatuses').reduce<number>(
      (sum, status) => sum + (numberAt(status, 'restartCount') ?? 0),
      0,
    ),
  };
}

/** The end of a container's log, not yet masked. */
export async function readLog(
  client: KubeClient,
  { namespace, pod, container, previous }: LogRequest,
): Promise<string> {
  const path = await client.pathOf({ apiVersion: 'v1', kind: 'Pod', namespace, name: pod });
  const query = { container, previous, tailLines: LOG_LINES, limitBytes: 2 ** 20 };
  return client.transport.text({ path: `${path}/log`, query, accept: '*/*' });
}
