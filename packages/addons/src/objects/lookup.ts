import type { ObjectRef } from '@davit/api';
import type { KubeClient } from '@davit/kube';
import { type KubeObject, keyOf, stageOf } from '@davit/manifest';

/** Finds an object in whichever version of its API the cluster serves now. */
export async function liveObject(client: KubeClient, ref: ObjectRef): Promise<KubeObject | undefined> {
  const resource = await client.discovery.findInAnyVersion(ref);
  return resource && client.get({ ...plainRef(ref), apiVersion: resource.apiVersion });
}

export function plainRef({ apiVersion, kind, namespace, name }: ObjectRef): ObjectRef {
  return namespace ? { apiVersion, kind, namespace, name } : { apiVersion, kind, name };
}

/** Of two with one key, the later wins. */
export function byKey<T extends ObjectRef | KubeObject>(items: T[] = []): Map<string, T> {
  return new Map(items.map((item) => [keyOf(item), item]));
}

/** An aggregated API may keep its objects without versions, and would then overwrite one where it should conflict. */
export function canApplyNew(object: KubeObject): boolean {
  return stageOf(object) !== 'dependent';
}
