import type { KubeClient } from '@davit/kube';
import type { KubeObject } from '@davit/manifest';
import { SYSTEM_NAMESPACE } from '../records/addon-resource.ts';

/** Every revision's record of the Helm releases that these objects are part of. */
export async function helmRecordsOf(client: KubeClient, objects: KubeObject[]): Promise<KubeObject[]> {
  const releases = objects.flatMap(({ metadata: { annotations = {} } }) => {
    const [name, namespace] = [annotations['meta.helm.sh/release-name'], annotations['meta.helm.sh/release-namespace']];
    return name && namespace ? [{ name, namespace }] : [];
  });
  const lists = await Promise.all(
    [...new Set(releases.map(({ namespace }) => namespace))].map((namespace) =>
      client.list({ apiVersion: 'v1', kind: 'Secret', namespace, labelSelector: 'owner=helm', metadataOnly: true }),
    ),
  );
  return lists
    .flat()
    .filter(({ metadata }) =>
      releases.some(({ name, namespace }) => name === metadata.labels?.name && namespace === metadata.namespace),
    );
}

/** The record where Helm does not look: in another namespace, and without the label that it searches by. */
export function archivedForm(record: KubeObject): KubeObject {
  const { name, namespace, labels } = record.metadata;
  const metadata = {
    name: `${namespace}.${name}`,
    namespace: SYSTEM_NAMESPACE,
    labels: { ...labels, owner: 'davit-archive' },
  };
  return { apiVersion: 'v1', kind: 'Secret', metadata, type: 'davit.dev/helm-release.v1', data: record.data };
}
