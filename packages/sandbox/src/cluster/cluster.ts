import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@davit/api';
import { KubeClient, type KubeContext } from '@davit/kube';
import { SupervisedProgram } from '../processes/supervised.ts';
import { aggregatedApis } from '../simulation/aggregated-apis.ts';
import { nodesOf, nodesTakePods, registerNodes } from '../simulation/nodes.ts';
import { podLogs } from '../simulation/pod-logs.ts';
import { startSimulation } from '../simulation/simulation.ts';
import { type WebhookStandIn, webhookBackend } from '../simulation/webhooks.ts';
import { type Component, configureControlPlane, etcdSockets } from './control-plane.ts';
import { startEgress } from './egress.ts';
import { contextOf } from './kubeconfig.ts';
import { clearLeftovers, createSocketFolder } from './leftovers.ts';
import { loadState } from './state.ts';

interface ClusterOptions {
  name: string;
  directory: string;
  programs: Record<Component, string>;
  signal: AbortSignal;
  webhooks?: WebhookStandIn;
  disposable?: boolean;
}

export interface Cluster {
  context: KubeContext;
  /** The authority behind everything that answers at the egress socket, as a `caBundle` field takes it. */
  caBundle: string;
  restartApiServer(this: void): Promise<void>;
  stop(this: void): Promise<void>;
}

const patienceMs = 120_000;

/** Starts one control plane and its simulated nodes, and returns when pods can run. A failure leaves nothing. */
export async function startCluster(options: ClusterOptions): Promise<Cluster> {
  const { name, directory, programs, signal, webhooks, disposable = false } = options;
  const started: SupervisedProgram[] = [];
  const undo: (() => void | Promise<void>)[] = [];
  async function stop() {
    for (const step of undo.splice(0).reverse()) await step();
  }

  async function until(program: SupervisedProgram, isReady: () => unknown) {
    const deadline = Date.now() + patienceMs;
    for (let trouble = ''; ; await sleep(50)) {
      let ready: unknown;
      try {
        ready = await isReady();
      } catch (error) {
        trouble = ` (${messageOf(error)})`;
      }
      signal.throwIfAborted();
      for (const { failure } of started) if (failure) throw failure;
      if (ready) return;
      if (Date.now() > deadline) throw program.errorWithLog(`was not ready after two minutes${trouble}`);
    }
  }

  try {
    await mkdir(directory, { recursive: true, mode: 0o700 });
    await clearLeftovers(directory);
    const state = await loadState(directory);
    const context = contextOf(name, state);
    const sockets = await createSocketFolder(directory);
    undo.push(() => clearLeftovers(directory));

    const client = new KubeClient(context);
    undo.push(() => client.close());
    const egressSocket = join(sockets, 'egress');
    const backends = [aggregatedApis, podLogs(client), ...(webhooks ? [webhookBackend(webhooks)] : [])];
    undo.push(await startEgress(egressSocket, state.authority, backends));

    const settings = { directory, state, context, egressSocket, disposable, admissionWebhooks: Boolean(webhooks) };
    const { args, env } = await configureControlPlane(settings);
    const launch = (component: Component) => {
      const program = new SupervisedProgram({
        name: component,
        program: programs[component],
        args: args[component],
        directory,
        cwd: sockets,
        sockets: component === 'etcd' ? Object.values(etcdSockets) : [],
        env,
      });
      started.push(program);
      // Only etcd has anything to save, and an API server would wait a minute for its watchers.
      undo.push(() => program.stop(component === 'etcd' ? 1000 : 0));
      return program;
    };
    const serving = async () => (await client.transport.text({ path: '/readyz', timeoutMs: 5000, signal })) === 'ok';

    await until(launch('etcd'), () => existsSync(join(sockets, etcdSockets.client)));
    const apiServer = launch('kube-apiserver');
    await until(apiServer, serving);
    const controllers = launch('kube-controller-manager');
    launch('kube-scheduler');

    const nodes = nodesOf(name);
    await until(apiServer, () => registerNodes(client, nodes).then(() => true));
    undo.push(startSimulation(client, nodes, join(directory, 'simulation.log')));
    const defaultAccount = { apiVersion: 'v1', kind: 'ServiceAccount', namespace: 'default', name: 'default' };
    await until(controllers, async () => (await client.get(defaultAccount)) && nodesTakePods(client, nodes));
    for (const program of started) program.keepAlive();

    return {
      context,
      caBundle: Buffer.from(state.authority.cert).toString('base64'),
      async restartApiServer() {
        await apiServer.kill();
        await until(apiServer, serving);
      },
      stop,
    };
  } catch (error) {
    await stop();
    throw error;
  }
}
