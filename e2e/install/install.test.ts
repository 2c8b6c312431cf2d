import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { createClient } from '@davit/api/client';
import { condaEnvironment, program } from '@davit/testbed';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };

const NEWEST_LTS = 'nodejs=24';
const NOBODY = 65_534;
const repository = fileURLToPath(new URL('../..', import.meta.url));
// Not a scratch folder, which only its owner may enter.
const place = mkdtempSync(join(realpathSync(tmpdir()), 'davit-install-'));
chmodSync(place, 0o777);
afterAll(() => rmSync(place, { recursive: true, force: true }));

// What the npm that runs these tests exports would point the inner one back at the checkout.
const outside = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_(local_)?prefix)/.test(name)),
);
const run = async (command, args, cwd = place) =>
  (await promisify(execFile)(command, args, { cwd, env: outside })).stdout.trim();
const tarball = join(
  place,
  (await run('npm', ['pack', '--ignore-scripts', '--silent', '--pack-destination', place], repository))
    .split('\n')
    .at(-1),
);
const origins = { tarball, git: `git+${pathToFileURL(repository).href}` };

async function install(origin, scope) {
  const prefix = join(place, `${origin}-${scope}`);
  await run('npm', [
    'install',
    '--prefer-offline',
    '--prefix',
    prefix,
    ...(scope === 'global' ? ['--global'] : []),
    origins[origin],
  ]);
  return join(prefix, scope === 'global' ? 'bin' : 'node_modules/.bin', 'davit');
}

test.concurrent.each([
  ['tarball', 'local'],
  ['git', 'local'],
  ['git', 'global'],
])('installs from a %s, %sly, with its page, catalogue and examples', async (origin, scope) => {
  const davit = await install(origin, scope);
  expect(await run(davit, ['--version'])).toBe(manifest.version);
  expect(await run(davit, ['addons', 'render', 'metrics-server'])).toContain('kind: APIService');
  for (const file of ['web/index.html', 'examples/addons/quota/addon.yaml'])
    expect(existsSync(join(realpathSync(davit), '../..', file))).toBe(true);
});

test('a global install does the main job on the newest Node LTS, for a user who is not root', async () => {
  const davit = await install('tarball', 'global');
  // Root's cache is closed to other users, and so is the OpenSSL configuration that this Node names in it.
  const node = join(place, 'node');
  await run('cp', ['-a', await condaEnvironment([NEWEST_LTS]), node]);
  for (const name of ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler']) {
    const path = await program(name);
    cpSync(path, join(node, 'bin', basename(path)), { dereference: true });
  }
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  const env = {
    PATH: [join(node, 'bin'), '/usr/bin', '/bin'].join(delimiter),
    HOME: join(place, 'home'),
    DAVIT_TOKEN: 'token',
    OPENSSL_CONF: devNull,
  };
  const server = spawn(davit, ['serve', '--sandbox', '--port', '0', '-o', 'json'], {
    ...user,
    env,
    cwd: place,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(server, 'exit');
  onTestFinished(async () => {
    server.kill('SIGINT');
    await exited;
  });
  const { url } = JSON.parse(String(await Promise.race([once(server.stdout, 'data'), exited])));
  const api = createClient({ baseUrl: url, token: 'token' });
  const at = { cluster: 'sandbox-1', addon: 'metrics-server' };
  async function change(request) {
    const { id, digest } = await api('createPlan', at, request);
    await api('approvePlan', { ...at, plan: id }, { digest });
  }

  expect(await (await fetch(url)).text()).toContain('<title>Davit');
  await expect
    .poll(() => api('listClusters', {}, {}))
    .toMatchObject([{ status: 'reachable' }, { status: 'reachable' }]);
  await change({ action: 'enable', addons: [{ addon: at.addon }] });
  await expect.poll(() => api('getAddon', at, {})).toMatchObject({ health: 'Healthy' });
  await change({ action: 'disable', names: [at.addon] });
  await expect.poll(() => api('getAddon', at, {})).toMatchObject({ enabled: false, objects: [] });
});
