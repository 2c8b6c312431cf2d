import { hasStatus, type KubeClient } from '@davit/kube';
import { groupKindOf, type KubeObject, keyOf } from '@davit/manifest';
import { liveObject } from './lookup.ts';
import { MANAGED_LABEL } from './ownership.ts';

/** Records that controllers keep about other things. Nobody loses anything with them. */
const BOOKKEEPING = new Set(['Event', 'Event.events.k8s.io', 'Lease.coordination.k8s.io']);
/** What Kubernetes, OpenShift and Istio put into every namespace. */
const FURNITURE =
  /^(ServiceAccount\/(default|builder|deployer)|ConfigMap\/(kube-root-ca\.crt|openshift-service-ca\.crt|istio-ca-root-cert)|Secret\/(default|builder|deployer)-(token|dockercfg)-\w{5}|RoleBinding\/system:(image-pullers|image-builders|deployers))$/;

export interface NamespaceContents {
  /** What would be lost with the namespace, less what those objects own. */
  others: KubeObject[];
  /** Kinds that may not be listed, so that nobody can say. */
  forbidden: string[];
  /** API groups that are down. The cluster cannot finish deleting a namespace until they are back. */
  unavailable: string[];
}

/** What a namespace holds besides the objects that are `going` and all that goes with them. */
export async function namespaceContents(
  client: KubeClient,
  namespace: string,
  going: Set<string>,
): Promise<NamespaceContents> {
  const { resources, unavailable } = await client.discovery.all();
  const forbidden: string[] = [];
  const kinds = resources.filter(
    (resource) =>
      resource.namespaced &&
      ['list', 'delete'].every((verb) => resource.verbs.includes(verb)) &&
      !BOOKKEEPING.has(groupKindOf(resource)),
  );
  const lists = await Promise.all(
    kinds.map(({ apiVersion, kind }) =>
      client.list({ apiVersion, kind, namespace, metadataOnly: true }).catch((error: unknown) => {
        if (!hasStatus(error, 403)) throw error;
        forbidden.push(kind);
        return [];
      }),
    ),
  );
  const objects = lists.flat();
  const uids = new Set(objects.map(({ metadata }) => metadata.uid));

  const counts = async (object: KubeObject): Promise<boolean> => {
    const { name, deletionTimestamp, ownerReferences = [], labels } = object.metadata;
    if (going.has(keyOf(object)) || deletionTimestamp || FURNITURE.test(`${object.kind}/${name}`)) return false;
    // The Endpoints of a Service have no owner reference, only its labels.
    if (object.kind === 'Endpoints' && (labels?.[MANAGED_LABEL] || going.has(`/Service/${namespace}/${name}`)))
      return false;
    if (ownerReferences.length === 0) return true;
    // An owner in the namespace speaks for what it owns. One outside counts if it stays.
    for (const owner of ownerReferences.filter(({ uid }) => !uids.has(uid))) {
      const isClusterWide = (await client.discovery.findInAnyVersion(owner))?.namespaced === false;
      if (isClusterWide && !going.has(keyOf(owner)) && (await liveObject(client, owner))) return true;
    }
    return false;
  };
  const verdicts = await Promise.all(objects.map(counts));
  const others = objects.filter((_, index) => verdicts[index]).sort((a, b) => keyOf(a).localeCompare(keyOf(b)));
  return { others, forbidden: forbidden.sort(), unavailable };
}
