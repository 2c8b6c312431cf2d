import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { connect, createServer } from 'node:net';
import { delimiter, join } from 'node:path';
import { addonFolder, davitFor, sample, scratchFolder } from '@davit/testbed';
import { afterAll, expect, test } from 'vitest';
import { served, workbench } from './workbench.ts';

const { davit, kubectl, get, context } = await workbench();
const own = JSON.parse(await kubectl(['config', 'view', '--raw', '--flatten', '-o', 'json']));
const [{ cluster }] = own.clusters;
const [{ user: admin }] = own.users;

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterAll(() => void server.close());
  return `127.0.0.1:${server.address().port}`;
}

const tunnelled = [];
const proxy = await listening(
  createHttpServer().on('connect', ({ url }, socket) => {
    tunnelled.push(url);
    const upstream = connect(Number(new URL(cluster.server).port), '127.0.0.1', () => {
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.pipe(upstream).pipe(socket);
    });
    for (const end of [socket, upstream]) end.on('error', () => {});
  }),
);
const silent = await listening(createServer((socket) => socket.on('error', () => {}).resume()));

function kubeconfig(contexts) {
  const entries = (field, pick) =>
    Object.entries(contexts).map(([name, entry]) => ({ name, [field]: pick(entry, name) }));
  return JSON.stringify({
    clusters: entries('cluster', (entry) => ({ ...cluster, ...entry.cluster })),
    users: entries('user', (entry) => entry.user ?? admin),
    contexts: entries('context', (_, name) => ({ cluster: name, user: name })),
  });
}

test('every kind of credential works, across merged files, and each fault is told apart', async () => {
  await kubectl(['create', 'serviceaccount', 'robot']);
  const token = (await kubectl(['create', 'token', 'robot'])).trim();
  const plugin = (script, interactiveMode = 'Never') => ({
    exec: {
      apiVersion: 'client.authentication.k8s.io/v1',
      command: process.execPath,
      args: ['-e', script],
      interactiveMode,
    },
  });
  const folder = scratchFolder({ token: `${token}\n` });
  const trace = join(folder, 'prompted');
  const answer = `console.log(JSON.stringify({ ...JSON.parse(process.env.KUBERNETES_EXEC_INFO), status: { token: '${token}' } }))`;
  const files = ['first', 'missing', 'second'].map((name) => join(folder, name));
  writeFileSync(
    files[0],
    kubeconfig({
      admin: {},
      token: { user: { token } },
      file: { user: { tokenFile: 'token' } },
      plugin: { user: plugin(answer) },
      proxied: { cluster: { 'proxy-url': `http://${proxy}` } },
    }),
  );
  const second = kubeconfig({
    admin: { cluster: { server: 'https://127.0.0.1:1' } },
    dead: { cluster: { server: 'https://127.0.0.1:1' } },
    slow: { cluster: { server: `https://${silent}` } },
    expired: { user: { token: 'MARKER' } },
    garbled: { user: plugin('console.log("MARKER")') },
    browser: { user: plugin(`fs.writeFileSync(${JSON.stringify(trace)}, ''); ${answer}`, 'IfAvailable') },
    lost: { user: { 'client-certificate': 'nowhere.crt' } },
  });
  writeFileSync(files[2], Buffer.from(`\ufeff${second}`, 'utf16le'));
  const merged = davitFor(files.join(delimiter));

  const clusters = await merged.json(['clusters']);
  expect(Object.fromEntries(clusters.map(({ name, status }) => [name, status]))).toEqual({
    admin: 'reachable',
    token: 'reachable',
    file: 'reachable',
    plugin: 'reachable',
    proxied: 'reachable',
    dead: 'unreachable',
    slow: 'slow',
    expired: 'unauthorized',
    garbled: 'unauthorized',
    browser: 'sign-in-needed',
    lost: 'misconfigured',
  });
  const { uid } = (await get('namespace', 'kube-system')).metadata;
  expect(clusters[0]).toMatchObject({
    id: uid,
    version: expect.stringMatching(/^v1\./),
    nodes: { ready: 2, total: 2 },
    distribution: 'sandbox',
  });
  expect(tunnelled).toContain(new URL(cluster.server).host);
  expect(JSON.stringify(clusters)).not.toContain('MARKER');
  expect(existsSync(trace)).toBe(false);
  expect(await merged.json(['clusters', '--context', 'browser'])).toMatchObject([{ status: 'reachable' }]);
});

test('a server follows its kubeconfig, keeps its clusters through a bad edit, and never writes it', async () => {
  const file = join(scratchFolder({ config: kubeconfig({ one: {} }) }), 'config');
  await using server = await served(davitFor(file));
  const seen = async () => (await server.api('listClusters', {}, {})).map(({ name, status }) => `${name} ${status}`);
  await expect.poll(seen).toEqual(['one reachable']);
  writeFileSync(file, 'contexts: [');
  await expect
    .poll(async () => (await server.api('getSession', {}, {})).kubeconfigProblems)
    .toEqual([expect.stringContaining(`${file}:1`)]);
  expect(await seen()).toEqual(['one reachable']);
  writeFileSync(file, kubeconfig({ 'arn:aws:eks:eu:1:cluster/two': {} }));
  await expect.poll(seen).toEqual(['arn:aws:eks:eu:1:cluster/two reachable']);
  expect(
    (await server.api('listAddons', { cluster: 'arn:aws:eks:eu:1:cluster/two' }, {})).map(({ name }) => name),
  ).toContain('metrics-server');
  expect(readFileSync(file, 'utf8')).toBe(kubeconfig({ 'arn:aws:eks:eu:1:cluster/two': {} }));
});

test('a read-only context refuses changes, and a protected one needs its name', async () => {
  const enable = (...flags) =>
    davit.run(['addons', 'enable', addonFolder('guarded', [sample.configMap('guarded')]), '--yes', ...flags]);
  await davit.succeed(['clusters', 'mark', context, 'read-only']);
  expect(await enable('--confirm', context)).toMatchObject({ status: 1, stderr: expect.stringContaining('read-only') });
  await davit.succeed(['clusters', 'mark', context, 'protected']);
  for (const flags of [[], ['--confirm', 'other']])
    expect(await enable(...flags)).toMatchObject({ status: 1, stderr: expect.stringContaining('is protected') });
  expect(await get('configmap', 'guarded')).toBeUndefined();
  expect((await enable('--confirm', context)).status).toBe(0);
  await davit.succeed(['clusters', 'mark', context, 'none']);
});

test('a read-only server plans, and refuses every change', async () => {
  await using server = await served(davit, ['--read-only']);
  const at = { cluster: context };
  const { id, digest } = await server.api('createPlan', at, { action: 'disable', names: ['guarded'] });
  const changes = [
    server.api('approvePlan', { ...at, plan: id }, { digest }),
    server.api('setRepair', { ...at, addon: 'guarded' }, { repair: true }),
    server.api('setGuard', at, { guard: 'none' }),
  ];
  expect(await Promise.allSettled(changes)).toMatchObject(changes.map(() => ({ reason: { code: 'read-only' } })));
  expect(await get('configmap', 'guarded')).toBeDefined();
});

test.concurrent.each([
  [['addons', 'enable', 'metrics-sever'], 'metrics-server'],
  [['addons', 'enable', './nowhere'], './nowhere'],
  [['addons', 'enable', 'registry', '--timeout', '90'], '90s'],
  [['addons', 'render', 'metrics-server', '--set', 'replicas=many'], 'replicas'],
  [['addons', 'list', '--context', 'elsewhere'], 'There is no context "elsewhere"'],
  [['addons', 'frobnicate'], 'unknown command'],
])('davit %j ends with status 2 and says why', async (args, cause) => {
  expect(await davit.run(args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(cause) });
});

test('doctor passes an administrator, and names missing rights and a broken source', async () => {
  expect(await davit.json(['doctor'])).toContainEqual(expect.objectContaining({ subject: 'rights', outcome: 'ok' }));

  const token = (await kubectl(['create', 'token', 'default'])).trim();
  const limited = davitFor(join(scratchFolder({ config: kubeconfig({ limited: { user: { token } } }) }), 'config'));
  const folder = addonFolder('brief', [sample.configMap('brief')]);
  await limited.succeed(['sources', 'add', 'gone', folder]);
  rmSync(folder, { recursive: true });
  const { status, stdout } = await limited.run(['doctor']);
  expect(status).toBe(1);
  expect(stdout).toMatch(/rights +problem .*create addons\.davit\.dev/);
  expect(stdout).toMatch(/source gone +problem/);
});

test.each([
  [['addons', 'en'], 'enable'],
  [['addons', 'enable', 'metrics-'], 'metrics-server'],
  [['addons', 'disable', '--delete'], '--delete-data'],
  [['addons', 'list', '--context', ''], context],
])('the shell completes %j', async (words, word) => {
  expect(await davit.succeed(['complete', '--', ...words])).toBe(`${word}\n`);
});
