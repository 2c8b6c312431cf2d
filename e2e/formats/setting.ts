import { join } from 'node:path';
import { sample, scratchFolder } from '@davit/testbed';
import { onTestFinished } from 'vitest';
import { serveManifests, startReplica } from '../cli/team-bench.ts';
import { startProvider } from '../cli/team-provider.ts';

export const STOPPED = { cluster: { server: 'https://127.0.0.1:1' }, user: {} };

/** A kubeconfig with a context for each entry. The first is the current one. */
export function kubeconfigOf(contexts: Record<string, { cluster: object; user: object }>): string {
  const names = Object.keys(contexts);
  const config = {
    'current-context': names[0],
    clusters: names.map((name) => ({ name, cluster: contexts[name].cluster })),
    users: names.map((name) => ({ name, user: contexts[name].user })),
    contexts: names.map((name) => ({ name, context: { cluster: name, user: name } })),
  };
  return join(scratchFolder({ config: JSON.stringify(config) }), 'config');
}

/** The samples' URL sources, so that no sample names a path of the machine that wrote it. */
export function serveNotes() {
  const names = ['banner', 'notice', 'poster', 'sign'];
  return serveManifests(Object.fromEntries(names.map((name) => [name, [sample.configMap(`default/${name}`)]])));
}

/** For the length of a test. Its one user, Ada, may do anything. */
export async function startTeamServer({ kubeconfig, kubectl }) {
  await kubectl(['create', 'clusterrolebinding', 'platform', '--clusterrole=cluster-admin', '--group=platform']);
  const provider = await startProvider({ ada: ['platform'] });
  onTestFinished(provider.stop);
  const env = { ...provider.env, DAVIT_ADMIN_GROUP: 'platform', DAVIT_CLUSTER_NAME: 'home' };
  const replica = await startReplica(kubeconfig, env);
  onTestFinished(() => replica.stop());
  return replica;
}
