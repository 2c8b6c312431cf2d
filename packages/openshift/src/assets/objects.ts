import type { KubeObject, ObjectMetadata } from '@davit/manifest';

type Fields = Record<string, unknown>;

export function configObject(kind: string, fields: Fields, name = 'cluster'): KubeObject {
  return { apiVersion: 'config.openshift.io/v1', kind, metadata: { name }, ...fields };
}

export function operatorObject(kind: string, metadata: ObjectMetadata, spec: Fields): KubeObject {
  return { apiVersion: 'operator.openshift.io/v1', kind, metadata, spec };
}

export function configMap(metadata: ObjectMetadata, data: Record<string, string | undefined>): KubeObject {
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata, data };
}

export function secret(metadata: ObjectMetadata, type: string, values: Record<string, string>): KubeObject {
  const encoded = Object.entries(values).map(([key, value]) => [key, Buffer.from(value).toString('base64')] as const);
  return { apiVersion: 'v1', kind: 'Secret', metadata, type, data: Object.fromEntries(encoded) };
}

/** Empty values are left out of manifests, as server-side apply can refuse them. */
export function unlessEmpty<Item>(list: Item[] | undefined): Item[] | undefined {
  return list?.length ? list : undefined;
}
