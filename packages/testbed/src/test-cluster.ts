import { rm } from 'node:fs/promises';
import { startSandbox, type WebhookStandIn } from '@davit/sandbox';
import { type Kubectl, kubectlFor } from './kubectl.ts';
import { scratchFolder } from './scratch-folder.ts';

export interface TestCluster extends Kubectl {
  kubeconfig: string;
  context: string;
  /** For a webhook's `clientConfig.caBundle`. It fits any Service name. */
  caBundle: string;
  /** Kills the API server, and returns when its successor is ready on the same port. */
  restartApiServer(this: void): Promise<void>;
  stop(this: void): Promise<void>;
}

/** A new, empty sandbox cluster. Admission webhooks are called only if `webhooks` is there to answer them. */
export async function startTestCluster({ webhooks }: { webhooks?: WebhookStandIn } = {}): Promise<TestCluster> {
  const directory = scratchFolder();
  const sandbox = await startSandbox({ directory, clusters: 1, webhooks, disposable: true });
  const [cluster] = sandbox.clusters;
  const [context] = sandbox.contexts;
  if (!cluster || !context) throw new Error('The sandbox started no cluster.');
  return {
    kubeconfig: sandbox.kubeconfig,
    context,
    caBundle: cluster.caBundle,
    ...kubectlFor(sandbox.kubeconfig, context),
    restartApiServer: cluster.restartApiServer,
    async stop() {
      await sandbox.stop();
      await rm(directory, { recursive: true, force: true });
    },
  };
}
