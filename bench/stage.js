import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { createClient } from '@davit/api/client';
import { KubeClient, readKubeconfig, SharedWatches } from '@davit/kube';
import { addonFolder, davitFor, kubectlFor, sample, scratchFolder, startTestCluster } from '@davit/testbed';
import { serve } from '../e2e/browser/serve.js';

/** One for all clusters, as a user has, so that the first round warms Davit's caches. */
const home = scratchFolder();

/** A cluster that already has Davit's records, with the ways in which a benchmark drives it. */
export async function stageOn(kubeconfig) {
  const davit = davitFor(kubeconfig, home);
  const { contexts, current: cluster } = await readKubeconfig([kubeconfig]);
  const client = new KubeClient(contexts.find(({ name }) => name === cluster));
  const watches = new SharedWatches(client);
  await davit.succeed(['addons', 'enable', addonFolder('first', [sample.configMap('first')]), '--yes']);

  let onChange = () => {};
  const addons = watches.subscribe({ apiVersion: 'davit.dev/v1', kind: 'Addon' }, () => onChange());
  await addons.list();

  return {
    ...kubectlFor(kubeconfig),
    kubeconfig,
    cluster,
    client,
    davit,
    exec: (program, args) =>
      promisify(execFile)(program, args, { env: { ...process.env, KUBECONFIG: kubeconfig }, maxBuffer: 2 ** 28 }),
    disable: (...names) => davit.succeed(['addons', 'disable', ...names, '--yes', '--delete-data']),

    async withServer(work) {
      const server = await serve(davit.home, ['--kubeconfig', kubeconfig]);
      const api = createClient({ baseUrl: server.origin, token: server.token });
      const plan = (choice) => api('createPlan', { cluster }, { action: 'enable', addons: [choice] });
      /** Ends when the cluster has it on record that the objects are applied. */
      async function apply({ id, digest }) {
        const {
          operations: [operation],
        } = await api('approvePlan', { cluster, plan: id }, { digest });
        for (;;) {
          const changed = new Promise((resolve) => (onChange = resolve));
          const entry = (await addons.list())
            .flatMap(({ status }) => status?.history ?? [])
            .find((past) => past.id === operation.id);
          if (entry?.phase === 'Succeeded') return;
          if (entry && entry.phase !== 'Running') throw new Error(entry.message);
          await changed;
        }
      }
      try {
        await work({ api, plan, apply });
      } finally {
        await server.stop();
      }
    },

    close() {
      watches.close();
      client.close();
    },
  };
}

export async function onFreshCluster(work) {
  const cluster = await startTestCluster();
  const stage = await stageOn(cluster.kubeconfig);
  try {
    return await work(stage);
  } finally {
    stage.close();
    await cluster.stop();
  }
}
