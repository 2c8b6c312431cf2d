import type { KubeContext } from '@davit/kube';
import type { ClusterState } from './state.ts';

export function contextOf(name: string, { port, authority, admin }: ClusterState): KubeContext {
  const base64 = (pem: string) => Buffer.from(pem).toString('base64');
  const server = `https://127.0.0.1:${port}`;
  return {
    name,
    server,
    cluster: { server, 'certificate-authority-data': base64(authority.cert) },
    user: { 'client-certificate-data': base64(admin.cert), 'client-key-data': base64(admin.key) },
  };
}

/** A kubeconfig that needs no other file. JSON is YAML too. */
export function kubeconfigText(contexts: KubeContext[]): string {
  const kubeconfig = {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': contexts[0]?.name,
    clusters: contexts.map(({ name, cluster }) => ({ name, cluster })),
    users: contexts.map(({ name, user }) => ({ name, user })),
    contexts: contexts.map(({ name }) => ({ name, context: { cluster: name, user: name } })),
  };
  return `${JSON.stringify(kubeconfig, null, 2)}\n`;
}
