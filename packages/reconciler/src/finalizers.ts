import type { KubeClient } from '@davit/kube';
import { type KubeObject, refOf } from '@davit/manifest';

export function hasFinalizer({ metadata }: KubeObject, finalizer: string): boolean {
  return metadata.finalizers?.includes(finalizer) ?? false;
}

/** Adds or removes one finalizer. Answers 409 if the object has changed since it was read, so nobody else's is lost. */
export async function setFinalizer(
  client: KubeClient,
  object: KubeObject,
  { finalizer, present, manager }: { finalizer: string; present: boolean; manager: string },
): Promise<KubeObject> {
  if (hasFinalizer(object, finalizer) === present) return object;
  const { finalizers: before = [], resourceVersion } = object.metadata;
  const finalizers = present ? [...before, finalizer] : before.filter((other) => other !== finalizer);
  return client.patch(refOf(object), 'merge', { metadata: { finalizers, resourceVersion } }, { manager });
}
