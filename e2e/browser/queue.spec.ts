import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { addonFolder, sample, scratchFolder } from '@davit/testbed';
import { expect } from '@playwright/test';
import { Dashboard } from './dashboard.ts';
import { test } from './fixtures.ts';

test('toggles on a stopped minikube profile are queued, cancelled, and planned when it starts', async ({
  page,
  sandbox,
  ownServer,
}) => {
  const profile = { Driver: 'docker', Memory: 4096, CPUs: 2, Addons: { yakd: true } };
  const home = scratchFolder({ kubeconfig: '{}', '.minikube/profiles/sandbox-1/config.json': JSON.stringify(profile) });
  const kubeconfig = join(home, 'kubeconfig');
  const dashboard = await Dashboard.signIn(page, await ownServer(home, ['--kubeconfig', kubeconfig]));
  await expect(dashboard.row('sandbox-1')).toContainText('Stopped');
  await dashboard.link('sandbox-1').click();
  await expect(dashboard.row('yakd')).toContainText('Enabled by minikube');
  await expect(page.getByLabel('Source of ingress')).toHaveValue('minikube');

  await page.getByLabel('Source of ingress').selectOption('builtin');
  await dashboard.switch('ingress').click();
  await expect(page.getByRole('textbox', { name: 'Addon', exact: true })).toHaveValue('builtin/ingress');
  await dashboard.expectAccessible();
  await dashboard.button('Queue it').click();
  await expect(dashboard.row('ingress')).toContainText('Enable queued');
  await dashboard.expectAccessible();
  await dashboard.button('Cancel ingress').click();
  await expect(dashboard.region('Queued changes')).toBeHidden();

  // Its plan is blocked, so the shared sandbox stays as it is.
  const needy = addonFolder('needy', [sample.configMap('default/needy')], { kubernetesVersion: '<1.0' });
  await dashboard.button('Add an addon').click();
  await page.getByRole('textbox', { name: 'Addon', exact: true }).fill(needy);
  await dashboard.button('Queue it').click();
  await expect(dashboard.region('Queued changes')).toContainText('Waits for the cluster');
  writeFileSync(kubeconfig, readFileSync(sandbox.kubeconfig));
  await expect(dashboard.region('Queued changes')).toContainText('Needs review');
  await expect(dashboard.button('Take over yakd…')).toBeVisible();
  await dashboard.button('Review needy').click();
  await expect(page.getByRole('heading', { name: 'Enable needy on sandbox-1' })).toBeVisible();
});
