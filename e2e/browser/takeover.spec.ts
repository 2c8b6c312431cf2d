import { scratchFolder } from '@davit/testbed';
import { expect } from '@playwright/test';
import { greeterFiles, helm } from '../chart-repository.ts';
import { test } from './fixtures.ts';

test('takes over a Helm release, keeps a change made by hand through an upgrade, and gives it up', async ({
  page,
  dashboard,
  sandbox,
}) => {
  const inCluster = ['--kubeconfig', sandbox.kubeconfig, '--kube-context', 'sandbox-1'];
  const data = async () => (await sandbox.get('configmap/hi-greeter')).data;
  const approve = () => dashboard.button(/ hi on sandbox-1$/).click();
  await helm('install', 'hi', scratchFolder(greeterFiles('1.0.0')), '--set', 'greeting=ahoy', ...inCluster);

  await dashboard.open('addons');
  await dashboard.button('Helm releases 1').click();
  await expect(dashboard.region('Helm releases')).toContainText('greeter 1.0.0');
  await dashboard.expectAccessible();
  await dashboard.button('Take over hi…').click();
  await expect(dashboard.region('hi')).toContainText('It belongs to the Helm release hi');
  await approve();
  await dashboard.expectVerdict('Healthy');
  expect(await helm('list', '--short', ...inCluster)).toBe('');

  await sandbox.kubectl(['patch', 'configmap/hi-greeter', '-p', '{"data":{"greeting":"moin"}}']);
  await expect(dashboard.region('Drift')).toContainText(/data\.greeting.*Approved.*ahoy.*Live.*moin/);
  await dashboard.button('Keep this change…').click();
  await expect(dashboard.list('Worth knowing')).toContainText('syncs and upgrades keep data.greeting');
  await approve();
  await expect(dashboard.region('Kept changes')).toContainText(/data\.greeting.*moin/);
  await expect(dashboard.region('Verdict')).toContainText('In sync');
  await dashboard.expectAccessible();

  await dashboard.link('Settings').click();
  await dashboard.button('Choose the chart…').click();
  await page.getByLabel('Path or URL').fill(scratchFolder(greeterFiles('2.0.0')));
  await dashboard.button('Review the plan').click();
  await approve();
  await expect.poll(data).toEqual({ greeting: 'moin', version: '2.0.0' });

  await dashboard.button('Give them up…').click();
  await approve();
  await expect.poll(data).toEqual({ greeting: 'ahoy', version: '2.0.0' });
  await expect(dashboard.region('Kept changes')).toBeHidden();
  await page.close();
  await sandbox.remove('hi');
});
