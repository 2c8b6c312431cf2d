export { KubeClient, type ListQuery } from './client.ts';
export { mayPrompt } from './credentials.ts';
export type { KindRef, Resource } from './discovery.ts';
export { hasStatus, isRefusal, KubeError } from './kube-error.ts';
export { type KubeContext, type Kubeconfig, readKubeconfig } from './kubeconfig.ts';
export { LiveReader } from './live-reader.ts';
export { isLoopback } from './proxy.ts';
export { SharedWatches, type Subscription } from './shared-watches.ts';
