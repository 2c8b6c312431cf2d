import { listen, scratchFolder } from '@davit/testbed';
import { expect } from '@playwright/test';
import { startProvider } from '../cli/team-provider.ts';
import { Dashboard } from './dashboard.ts';
import { test } from './fixtures.ts';

const NAMESPACE = 'davit-team';

/** The provider must know the server's address before the server starts. */
async function freeOrigin() {
  using placeholder = await listen(() => {});
  return new URL(placeholder.url);
}

test('a viewer signs in to a team server, lands on the link, may change nothing, and signs out', async ({
  page,
  sandbox,
  ownServer,
  expectedErrors,
}) => {
  // The provider's own pages ask for a web font, and signing out cuts the event stream.
  expectedErrors.push(/status of 40[134]/, /ERR_NAME_NOT_RESOLVED/, /ERR_INCOMPLETE_CHUNKED_ENCODING/);
  const { origin, port } = await freeOrigin();
  const provider = await startProvider({ vera: ['viewers'] }, origin);
  await sandbox.kubectl(['create', 'namespace', NAMESPACE]);
  await sandbox.kubectl(['create', 'clusterrolebinding', NAMESPACE, '--clusterrole=view', '--group=viewers']);
  await using _tidy = {
    async [Symbol.asyncDispose]() {
      provider.stop();
      await sandbox.kubectl(['delete', 'namespace,clusterrolebinding', NAMESPACE, '--wait=false']);
    },
  };
  const flags = ['--team', '--kubeconfig', sandbox.kubeconfig, '--namespace', NAMESPACE, '--admin-group', 'platform'];
  await ownServer(scratchFolder(), flags, Number(port), provider.env);
  const dashboard = new Dashboard(page, origin);

  // No other test enables it: a viewer cannot plan over a stored revision that they may not read.
  await dashboard.open('addons?q=amd-gpu-device-plugin');
  await expect(page.getByRole('heading', { name: 'Sign in to Davit' })).toBeVisible();
  await dashboard.expectAccessible();
  await dashboard.link('Sign in').click();
  await page.getByPlaceholder('Enter any login').fill('vera');
  await page.getByPlaceholder('and password').fill('any');
  await dashboard.button('Sign-in').click();
  await dashboard.button('Continue').click();
  await expect(page.getByRole('searchbox')).toHaveValue('amd-gpu-device-plugin');
  await expect(page.getByRole('navigation', { name: 'Sections' }).getByRole('link')).toHaveText([
    'Clusters',
    'Rollouts',
  ]);

  await dashboard.switch('amd-gpu-device-plugin').click();
  await expect(dashboard.list('Blocked')).toContainText('You may not');
  await expect(dashboard.button('Enable amd-gpu-device-plugin on sandbox-1')).toBeDisabled();

  await dashboard.button('vera@example.com').click();
  await expect(page.getByRole('dialog')).toContainText('viewers');
  await dashboard.expectAccessible();
  await dashboard.button('Sign out').click();
  await dashboard.button('Yes, sign me out').click();
  await expect(page.getByRole('heading', { name: 'Sign in to Davit' })).toBeVisible();
});
