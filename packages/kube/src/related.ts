import { fieldAt, recordAt, stringAt } from '@davit/api';
import { groupKindOf, type KubeObject, selects, stageOf } from '@davit/manifest';
import type { KubeClient } from './client.ts';

/** The client for one answer, or a `LiveReader` to stay informed. */
export type Lister = Pick<KubeClient, 'list'>;

/** The pods that a workload runs, or that stand behind an APIService. */
export async function podsOf(reader: Lister, object: KubeObject): Promise<KubeObject[]> {
  if (groupKindOf(object) === 'Pod') return [object];
  const namespace = namespaceBehind(object);
  let selector = stageOf(object) === 'workload' ? fieldAt(object, 'spec', 'selector') : undefined;
  if (stageOf(object) === 'aggregation' && namespace) {
    const fieldSelector = `metadata.name=${stringAt(object, 'spec', 'service', 'name')}`;
    const [service] = await reader.list({ apiVersion: 'v1', kind: 'Service', namespace, fieldSelector });
    selector = { matchLabels: fieldAt(service, 'spec', 'selector') };
  }
  if (!fieldAt(selector, 'matchLabels') && !fieldAt(selector, 'matchExpressions')) return [];
  // These labels come from the server, which has checked their syntax.
  const labelSelector = Object.entries(recordAt(selector, 'matchLabels'))
    .map(([key, value]) => `${key}=${String(value)}`)
    .join(',');
  const pods = await reader.list({ apiVersion: 'v1', kind: 'Pod', namespace, labelSelector });
  return pods.filter(({ metadata }) => selects(selector, metadata.labels));
}

export function namespaceBehind(object: KubeObject): string | undefined {
  return stageOf(object) === 'aggregation'
    ? stringAt(object, 'spec', 'service', 'namespace')
    : object.metadata.namespace;
}

/** All that may explain an unhealthy object. What may not be read is left out: the verdict stands without it. */
export async function relatedTo(
  reader: Lister,
  object: KubeObject,
): Promise<Record<'pods' | 'claims' | 'events', KubeObject[]>> {
  const namespace = namespaceBehind(object);
  if (!namespace) return { pods: [], claims: [], events: [] };
  const orNone = (list: Promise<KubeObject[]>) => list.catch(() => []);
  const [pods, claims, events] = await Promise.all([
    orNone(podsOf(reader, object)),
    orNone(reader.list({ apiVersion: 'v1', kind: 'PersistentVolumeClaim', namespace })),
    orNone(reader.list({ apiVersion: 'v1', kind: 'Event', namespace })),
  ]);
  return { pods, claims, events };
}
