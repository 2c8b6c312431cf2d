import { readFile } from 'node:fs/promises';
import { expect } from '@playwright/test';
import { test } from './fixtures.ts';

test('searches, shows and downloads the manifests of an addon that is not enabled', async ({ page, dashboard }) => {
  await dashboard.open('manifests');
  await page.getByLabel('Addon', { exact: true }).selectOption('ingress');
  await page.getByRole('searchbox').fill('kind:Deployment readinessProbe');
  await expect(dashboard.list('Objects').getByRole('listitem')).toHaveCount(1);
  await expect(page.locator('mark')).toHaveText('readinessProbe');
  await dashboard.expectAccessible();

  await dashboard.button('Download ingress').click();
  await expect(page.getByRole('dialog')).toContainText('secret');
  const download = page.waitForEvent('download');
  await dashboard.button('Save ingress.yaml').click();
  expect(await readFile(await (await download).path(), 'utf8')).toContain('kind: IngressClass');
});

test('shows rendered beside live, and keeps the view in the URL', async ({ page, dashboard, sandbox }) => {
  await sandbox.enable('storage-provisioner');
  await dashboard.open('addons/storage-provisioner');
  await dashboard.expectVerdict('Healthy');
  await dashboard.open('manifests?q=ns:storage-provisioner');
  const objects = dashboard.list('Objects').getByRole('button');
  await objects.first().click();
  await page.keyboard.press('End');
  await expect(objects.last()).toBeFocused();
  await dashboard.button('Beside live').click();
  await expect(page.getByRole('textbox', { name: 'Live' })).toBeVisible();

  await page.reload();
  await expect(page.getByRole('searchbox')).toHaveValue('ns:storage-provisioner');
  await expect(objects.last()).toHaveAttribute('aria-current', 'true');
  await expect(page.getByRole('textbox', { name: 'Live' })).toContainText('kind:');
  await dashboard.expectAccessible();
});
