import { type Distribution, recordAt, stringAt } from '@davit/api';
import { isMarkedByMinikube } from '@davit/catalog';
import type { KubeContext } from '@davit/kube';

export interface Evidence {
  context: KubeContext;
  version?: string;
  /** Any one node. */
  node?: unknown;
  kubeSystem?: unknown;
  servesOpenShift?: boolean;
}

/** Works from the kubeconfig alone where it can, so that a stopped cluster is still recognised. */
export function distributionOf({
  context,
  version = '',
  node,
  kubeSystem,
  servesOpenShift,
}: Evidence): Distribution | undefined {
  const keys = [recordAt(node, 'metadata', 'labels'), recordAt(kubeSystem, 'metadata', 'annotations')].flatMap(
    Object.keys,
  );
  const marked = (prefix: string) => keys.some((key) => key.startsWith(prefix));
  const provider = stringAt(node, 'spec', 'providerID') ?? '';
  const host = URL.canParse(context.server) ? new URL(context.server).hostname : '';
  const signs: [Distribution, boolean][] = [
    ['OpenShift', servesOpenShift === true || marked('node.openshift.io/')],
    ['minikube', isMarkedByMinikube(context) || marked('minikube.k8s.io/')],
    ['kOps', marked('kops.k8s.io/') || marked('addons.k8s.io/kops-controller')],
    ['EKS', version.includes('-eks-') || host.endsWith('.eks.amazonaws.com') || marked('eks.amazonaws.com/')],
    ['GKE', version.includes('-gke.') || marked('cloud.google.com/gke-')],
    ['AKS', host.endsWith('.azmk8s.io') || marked('kubernetes.azure.com/')],
    ['k3s', version.includes('+k3s') || provider.startsWith('k3s://')],
    ['kind', provider.startsWith('kind://') || (!node && context.name.startsWith('kind-'))],
    ['sandbox', marked('davit.dev/sandbox')],
  ];
  return signs.find(([, seen]) => seen)?.[0];
}
