import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { createClient } from '@davit/api/client';
import { serve } from '../../e2e/browser/serve.js';

/** A new `davit serve`. On a port that was used before, a browser profile still has its cookie and its scripts. */
export async function withServer({ davit, kubeconfig, port }, work) {
  const server = await serve(davit.home, ['--kubeconfig', kubeconfig], port);
  try {
    return await work({ ...server, api: createClient({ baseUrl: server.origin, token: server.token }) });
  } finally {
    await server.stop();
  }
}

export async function until(holds) {
  const deadline = Date.now() + 120_000;
  while (!(await holds())) {
    if (Date.now() > deadline) throw new Error(`This never came true: ${holds}`);
    await sleep(50);
  }
}

/** Until the server has read the addons of that many contexts. It reads no custom resource for that. */
export function settled({ api }, contexts = 1) {
  return until(async () => (await api('listClusters', {}, {})).filter(({ addons }) => addons).length >= contexts);
}

export async function residentMegabytes({ pid }) {
  const { stdout } = await promisify(execFile)('ps', ['-o', 'rss=', '-p', String(pid)]);
  return (Number(stdout) * 1024) / 1e6;
}

/** Samples the server's resident memory twice a second. The result ends that, and resolves with the samples. */
export function sampleMemory(server) {
  const samples = [];
  const timer = setInterval(() => samples.push(residentMegabytes(server)), 500).unref();
  return () => {
    clearInterval(timer);
    return Promise.all(samples);
  };
}
