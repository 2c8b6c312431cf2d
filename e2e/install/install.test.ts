import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { createClient } from '@davit/api/client';
import { condaEnvironment, program, scratchFolder } from '@davit/testbed';
import { afterAll, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { packTarball, publishToGit, run } from './origins.ts';

const NEWEST_LTS = 'nodejs=24';
const NOBODY = 65_534;
// Not a scratch folder, which only its owner may enter.
const place = mkdtempSync(join(realpathSync(tmpdir()), 'davit-install-'));
chmodSync(place, 0o777);
afterAll(() => rmSync(place, { recursive: true, force: true }));

const origins = { tarball: await packTarball(place), git: await publishToGit(place) };
const [tarballLocal, tarballGlobal] = await Promise.all([install('tarball', 'local'), install('tarball', 'global')]);

async function install(origin, scope) {
  const prefix = join(place, `${origin}-${scope}`);
  const flags = ['--prefix', prefix, ...(scope === 'global' ? ['--global'] : [])];
  // The first install from git builds Davit from nothing, and the second finds that build here.
  await run('npm', ['install', ...flags, origins[origin]], place, { TURBO_CACHE_DIR: join(place, 'builds') });
  return join(prefix, scope === 'global' ? 'bin' : 'node_modules/.bin', 'davit');
}

/** Without the digests that the bundlers put into names. */
function filesOf(davit) {
  const files = readdirSync(join(realpathSync(davit), '../..'), { recursive: true });
  return files.map((file) => file.replace(/-[\w-]{8}(?=\.\w+$)/, '')).sort((a, b) => a.localeCompare(b));
}

const gitGlobal = install('git', 'global');
// Its own test reports a failure.
const afterGitGlobal = gitGlobal.catch(() => {});

test.concurrent.each([
  ['a tarball, locally', () => tarballLocal],
  ['a tarball, globally', () => tarballGlobal],
  ['git, globally', () => gitGlobal],
  ['git, locally', () => afterGitGlobal.then(() => install('git', 'local'))],
])('installs from %s, with its page, catalogue and examples', async (_how, installed) => {
  const davit = await installed();
  const folder = scratchFolder();
  expect(await run(davit, ['--version'], folder)).toBe(manifest.version);
  expect(await run(davit, ['addons', 'render', 'metrics-server'], folder)).toContain('kind: APIService');
  await run(davit, ['examples'], folder);
  expect(await run(davit, ['addons', 'render', './examples/addons/quota'], folder)).toContain('kind: ResourceQuota');
  expect(filesOf(davit)).toContain('web/index.html');
  expect(filesOf(davit)).toEqual(filesOf(tarballGlobal));
});

test.concurrent('a global install does the main job on the newest Node LTS, not as root', async ({
  expect,
  onTestFinished,
}) => {
  // Root's cache is closed to other users, and so is the OpenSSL configuration that this Node names in it.
  const node = join(place, 'node');
  await run('cp', ['-a', await condaEnvironment([NEWEST_LTS]), node], place);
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
  const server = spawn(tarballGlobal, ['serve', '--sandbox', '--port', '0', '-o', 'json'], {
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
