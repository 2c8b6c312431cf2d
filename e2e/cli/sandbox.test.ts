import { execFileSync } from 'node:child_process';
import { createClient } from '@davit/api/client';
import { davitFor } from '@davit/testbed';
import { expect, onTestFinished, test } from 'vitest';

test('the sandbox keeps its state, starts by itself where there is no kubeconfig, and leaves no process', async () => {
  const davit = davitFor();
  const processes = () =>
    execFileSync('ps', ['-A', '-ww', '-o', 'args='])
      .toString()
      .split('\n')
      .filter((line) => line.includes(`${davit.home}/`));
  onTestFinished(async () => {
    await davit.run(['sandbox', 'down']);
  });

  expect(await davit.json(['sandbox', 'up', '--clusters', '1'])).toMatchObject({ contexts: ['sandbox-1'] });
  expect(processes()).not.toEqual([]);
  await davit.succeed(['addons', 'enable', 'registry', '--yes']);
  await davit.succeed(['sandbox', 'down']);
  expect(processes()).toEqual([]);

  const server = davit.start(['serve', '--no-open', '--port', '0']);
  await expect.poll(server.output).toContain('?token=');
  const link = new URL(/http:\S+/.exec(server.output())[0]);
  const api = createClient({ baseUrl: link.origin, token: link.searchParams.get('token') });
  await expect
    .poll(() => api('listClusters', {}, {}), { timeout: 100_000 })
    .toMatchObject([{ addons: { enabled: 1, healthy: 1 } }, { name: 'sandbox-2', addons: { enabled: 0 } }]);
  server.child.kill('SIGINT');
  expect((await server.ended).status).toBe(0);
  expect(processes()).toEqual([]);
}, 240_000);
