import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startSandbox } from '@davit/sandbox';
import { addonFolder, kubectlFor, manifestText, sample, scratchFolder } from '@davit/testbed';
import { expect } from '@playwright/test';
import { Dashboard } from './dashboard.ts';
import { test } from './fixtures.ts';

test('an upgrade rolls over three clusters, and a broken one stops at the canary', async ({
  page,
  ownServer,
  expectedErrors,
}) => {
  test.setTimeout(400_000);
  const sandbox = await startSandbox({ directory: scratchFolder(), clusters: 3, disposable: true });
  await using _stop = { [Symbol.asyncDispose]: () => sandbox.stop() };
  const server = await ownServer(scratchFolder(), ['--kubeconfig', sandbox.kubeconfig]);
  const dashboard = await Dashboard.signIn(page, server);
  await expect(page.getByText('Reachable', { exact: true })).toHaveCount(3);
  const folder = addonFolder('web', []);
  const state = page.getByRole('status', { name: 'State' });
  const deployments = () =>
    Promise.all(
      sandbox.contexts.map(async (context) => {
        const { spec, metadata } = await kubectlFor(sandbox.kubeconfig, context).get('deployment', 'web');
        return `${spec.template.spec.containers[0].image}, generation ${metadata.generation}`;
      }),
    );
  async function review(version, image, beforeReview = async () => {}) {
    writeFileSync(join(folder, 'addon.yaml'), JSON.stringify({ name: 'web', version, kubernetesVersion: '<1.90' }));
    writeFileSync(join(folder, 'objects.yaml'), manifestText([sample.deployment('web', image)]));
    await page.getByRole('banner').getByRole('link', { name: 'Rollouts' }).click();
    await dashboard.link('New rollout').click();
    await page.getByLabel('Addon', { exact: true }).fill(folder);
    await beforeReview();
    await dashboard.button('Review the rollout').click();
    await expect(page.getByRole('heading', { name: 'The same on sandbox-1, sandbox-2 and sandbox-3' })).toBeVisible();
  }

  await review('1.0.0', 'app:1');
  await dashboard.button('Roll out web').click();
  await expect(state).toHaveText('Succeeded', { timeout: 90_000 });

  await review('2.0.0', 'app:2');
  await dashboard.expectAccessible();
  await dashboard.button('Roll out web').click();
  await expect(state).toHaveText('Succeeded', { timeout: 90_000 });
  expect(await deployments()).toEqual(Array(3).fill('app:2, generation 2'));

  await review('3.0.0', 'app:missing', () => page.getByLabel('Roll back by itself').check());
  await dashboard.button('Roll out web').click();
  await expect(state).toHaveText('Rolled back', { timeout: 90_000 });
  await expect(page.getByRole('alert')).toContainText('sandbox-1: web is Degraded');
  await expect(dashboard.row('sandbox-3')).toContainText('Untouched');
  expect(await deployments()).toEqual(['app:2, generation 4', 'app:2, generation 2', 'app:2, generation 2']);
  await dashboard.expectAccessible();

  await dashboard.link('Clusters').click();
  const matrix = dashboard.region('Addons by cluster');
  await expect(matrix.getByRole('link', { name: /Healthy 2\.0\.0/ })).toHaveCount(3);
  await matrix.getByRole('button', { name: 'Drifted' }).click();
  await kubectlFor(sandbox.kubeconfig, 'sandbox-2').kubectl(['scale', 'deployment/web', '--replicas=2']);
  await expect(matrix.getByRole('rowheader')).toHaveText(['sandbox-2']);

  await dashboard.link('Compare').click();
  await expect(dashboard.region('Manifests')).toContainText('0 different, 1 the same');

  await page.goto(`${server.origin}/rollouts/file`);
  const editor = page.getByRole('textbox', { name: 'fleet.yaml' });
  await expect(editor).toContainText(folder);
  const saving = page.waitForEvent('download');
  await dashboard.button('Download').click();
  const exported = readFileSync(await (await saving).path(), 'utf8');
  expectedErrors.push(/status of 400/);
  const retype = async (text) => {
    await editor.press('ControlOrMeta+a');
    await editor.press('Delete');
    await page.keyboard.insertText(text);
  };
  await retype(exported.replace(folder, './web'));
  await dashboard.button('Review the rollout').click();
  await expect(page.getByRole('alert')).toContainText(/fleet\.yaml:\d+.*a relative path needs/);
  await retype(exported.replace(/^addons:.*/ms, 'addons: []'));
  await page.getByLabel('Disable the addons that the file leaves out').check();
  await dashboard.button('Review the rollout').click();
  await expect(page.getByRole('heading', { name: 'The same on sandbox-1, sandbox-2 and sandbox-3' })).toBeVisible();
  await expect(dashboard.button('Disable web')).toBeEnabled();

  await page.goto(`${server.origin}/upgrade-check?version=1.90`);
  await expect(dashboard.region('web 2.0.0 on sandbox-1')).toContainText('No available version mends that.');
  await dashboard.expectAccessible();
});
