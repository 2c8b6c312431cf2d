import { addonFolder, davitFor, sample, startTestCluster } from '@davit/testbed';
import { expect, onTestFinished, test } from 'vitest';
import {
  aliases,
  capped,
  files,
  manifest,
  megabytesOfObjects,
  nested,
  render,
  template,
} from '../faults/large-inputs.ts';

test.each([
  ['63 MB of objects', () => megabytesOfObjects(63)],
  ['9,999 files', () => files(9999)],
  ['195 levels of nesting', () => nested(195)],
  ['aliases that add 600,000 values', () => aliases(6)],
  ["60 MB of a template's output", () => template(`data:\n{{ range 60 }}  k{{ . }}: ${'v'.repeat(1e6)}\n{{ end }}`)],
])('within 512 MB of heap: %s', { timeout: 300_000 }, async (_, make) => {
  const { status, stderr } = await render(make());
  expect(status, stderr.slice(0, 500)).toBe(0);
});

test('10,001 files are refused by name', { timeout: 300_000 }, async () => {
  expect(await render(files(10_001))).toMatchObject({ status: 2, stderr: expect.stringMatching(/10,?000/) });
});

test('one document of 2.9 million values is read within 512 MB of heap', { timeout: 300_000 }, async () => {
  const { status, stderr } = await capped(
    'addons',
    'images',
    manifest(`spec: [${'1,'.repeat(2.9e6)}]`),
    '--name',
    'big',
  );
  expect(status, stderr.slice(0, 500)).toBe(0);
});

test('an addon with nearly as many objects as its record holds is enabled and disabled', {
  timeout: 600_000,
}, async () => {
  const cluster = await startTestCluster();
  onTestFinished(cluster.stop);
  const davit = davitFor(cluster.kubeconfig);
  const objects = Array.from({ length: 6000 }, (_, index) => sample.configMap(`default/c-${index}`));
  const count = async () =>
    (await cluster.kubectl(['get', 'cm', '-l', 'davit.dev/managed', '-o', 'name'])).split('\n').length - 1;
  await davit.succeed(['addons', 'enable', addonFolder('vast', objects), '--yes', '--no-wait']);
  expect(await count()).toBe(6000);
  await davit.succeed(['addons', 'disable', 'vast', '--yes']);
  expect(await count()).toBe(0);
});
