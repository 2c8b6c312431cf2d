import { fileURLToPath } from 'node:url';
import { expect } from '@playwright/test';
import { test } from './fixtures.ts';

const WORKSPACE = fileURLToPath(new URL('../../examples/che/workspace.yaml', import.meta.url));
const cluster = 'sandbox-1';

test.afterEach(async ({ page, sandbox: { api, kubectl } }) => {
  await page.close();
  await api('switchChe', { cluster }, { on: false });
  const plan = await api('createPlan', { cluster }, { action: 'forget', names: ['che-example'] });
  await api('approvePlan', { cluster, plan: plan.id }, { digest: plan.digest });
  await kubectl(['delete', 'crd/checlusters.org.eclipse.che', 'namespace/che-example', '--wait=false']);
});

test('a CheCluster goes Inactive, Active, PendingDeletion, and away with its last workspace', async ({
  page,
  dashboard,
  sandbox: { kubectl },
}) => {
  const demo = ['checluster/demo', '-n', 'che-example'];
  const setDomain = (domain) =>
    kubectl(['patch', ...demo, '--type=merge', '-p', JSON.stringify({ spec: { networking: { domain } } })]);
  await dashboard.open('operators');
  await dashboard.button('Try the Che example…').click();
  await dashboard.button(/^Enable che-example/).click();
  await expect(dashboard.region('Verdict')).toBeVisible();
  await dashboard.open('operators');
  await dashboard.link('che-example').click();
  const instance = dashboard.row('che-example/demo');
  await expect(instance).toContainText('Not reconciled');
  await setDomain(null);

  await dashboard.switch('Reconcile CheClusters').click();
  await expect(dashboard.list('First changes')).toContainText('add the finalizer');
  await dashboard.button('Start reconciling on sandbox-1').click();
  await expect(instance).toContainText(/Inactive.*spec\.networking\.domain must be specified/s);
  await setDomain('apps.example.com');
  await expect(instance).toContainText(/ActiveUsable.*apps\.example\.com/);
  await dashboard.expectVerdict('Healthy');
  await dashboard.expectAccessible();

  await kubectl(['apply', '-f', WORKSPACE]);
  await kubectl(['delete', ...demo, '--wait=false']);
  await expect(instance).toContainText(/PendingDeletion.*there are 1 devworkspaces/);
  await kubectl(['delete', '-f', WORKSPACE]);
  await expect(page.getByText('There is no CheCluster.')).toBeVisible();
});
