import { appendFileSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { davitFor, scratchFolder } from '@davit/testbed';
import { expect, test } from 'vitest';

const davit = davitFor();
const example = (name) =>
  readFileSync(join(import.meta.dirname, '../../examples/openshift', name, 'install-config.yaml'), 'utf8');
const run = (dir, ...flags) => davit.run(['openshift', 'manifests', '--dir', dir, ...flags]);
const contents = (dir) =>
  Object.fromEntries(
    readdirSync(join(dir, 'manifests')).map((file) => [file, readFileSync(join(dir, 'manifests', file), 'utf8')]),
  );

test('repeats its bytes, keeps own files and edits, and changes nothing when it refuses', async () => {
  const input = example('single-node');
  const dir = scratchFolder({ 'install-config.yaml': input, 'manifests/mine.yaml': 'kind: Mine\r\n' });
  expect((await run(dir)).status).toBe(0);
  for (const file of [
    '.davit-state.json',
    'manifests/machine-config-server-ca-secret.yaml',
    'manifests/cluster-proxy-01-config.yaml',
  ]) {
    expect(statSync(join(dir, file)).mode & 0o777).toBe(0o600);
  }
  const first = contents(dir);
  rmSync(join(dir, '.davit-state.json'));
  expect((await run(dir)).status).toBe(0);
  expect(contents(dir)).toEqual(first);

  appendFileSync(join(dir, 'manifests/cluster-scheduler-02-config.yml'), '# mine\n');
  const edited = contents(dir);
  expect((await run(dir)).status).toBe(0);
  writeFileSync(join(dir, 'install-config.yaml'), input.replace('replicas: 0', 'replicas: 2'));
  expect(await run(dir)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('cluster-scheduler-02-config.yml'),
  });
  expect(contents(dir)).toEqual(edited);

  expect((await run(dir, '--yes')).status).toBe(0);
  expect(contents(dir)['cluster-scheduler-02-config.yml']).toMatch(/mastersSchedulable: false\n$/);
  expect(contents(dir)).toMatchObject({
    'mine.yaml': 'kind: Mine\r\n',
    'cvo-overrides.yaml': first['cvo-overrides.yaml'],
  });
});

test('asks for cloud values by name, and remembers them', async () => {
  const dir = scratchFolder({ 'install-config.yaml': example('gcp') });
  expect(await run(dir)).toMatchObject({ status: 2, stderr: expect.stringContaining('--set gcp.publicZone=') });
  expect(readdirSync(dir)).toEqual(['install-config.yaml']);
  await run(dir, '--set', 'gcp.publicZone=public');
  expect((await run(dir, '--dry-run', '--exit-code')).status).toBe(0);
  expect(contents(dir)['cluster-dns-02-config.yml']).toContain('projects/my-project/managedZones/public');
});
