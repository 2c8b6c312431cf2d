import { X509Certificate } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { davitFor, scratchFolder, startTestCluster } from '@davit/testbed';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { served } from './workbench.ts';

let cluster;
let davit;
beforeAll(async () => {
  cluster = await startTestCluster();
  davit = davitFor(cluster.kubeconfig);
});
afterAll(() => cluster?.stop());

const stream = (objects) => objects.map((object) => JSON.stringify(object)).join('\n---\n');
const object = (apiVersion, kind, name, rest = {}, labels = {}) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: 'default', labels },
  ...rest,
});
const configMap = (name, labels = {}, data = {}) => object('v1', 'ConfigMap', name, { data }, labels);
const deployment = (name, pod = {}) => {
  const labels = { app: name };
  const template = { metadata: { labels }, spec: { containers: [{ name, image: 'example.com/app:1' }], ...pod } };
  return object('apps/v1', 'Deployment', name, { spec: { selector: { matchLabels: labels }, template } });
};
const definition = (group, plural, kind) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: `${plural}.${group}` },
  spec: {
    group,
    scope: 'Namespaced',
    names: { plural, kind },
    versions: [
      {
        name: 'v1',
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
      },
    ],
  },
});

/** `publish` writes a release, whose entries carry their `objects` or the `text` of their manifest. */
function newChannel() {
  const folder = scratchFolder();
  const url = pathToFileURL(join(folder, 'channel.yaml')).href;
  function publish(...entries) {
    const addons = entries.map(({ objects, text = objects && stream(objects), ...entry }) => {
      if (text) writeFileSync(join(folder, `${entry.name}.yaml`), text);
      return { manifest: `${entry.name}.yaml`, manifestHash: 'one', ...entry };
    });
    writeFileSync(join(folder, 'channel.yaml'), JSON.stringify({ kind: 'Addons', spec: { addons } }));
  }
  const command = ['channels', 'apply', 'channel', url];
  return { url, publish, command, apply: (...flags) => davit.run([...command, '--yes', ...flags]) };
}

const recordOf = async (name) =>
  (await cluster.get('namespace', 'kube-system')).metadata.annotations?.[`addons.k8s.io/${name}`];
const writeRecord = (name, fields) =>
  cluster.kubectl([
    'annotate',
    '--overwrite',
    'namespace',
    'kube-system',
    `addons.k8s.io/${name}=${JSON.stringify({ ...fields, systemGeneration: 1 })}`,
  ]);
const markedNodes = async () =>
  (await cluster.get('nodes')).items
    .filter(({ metadata }) => metadata.annotations?.['kops.k8s.io/needs-update'] === '')
    .map(({ metadata }) => metadata.name);
const succeeded = { status: 0, stderr: expect.not.stringContaining('error') };

test("shows, applies, records, prunes and marks nodes, in kOps' words", async () => {
  const { url, publish, command, apply } = newChannel();
  const prune = {
    kinds: [
      { kind: 'ConfigMap', namespaces: ['default'], labelSelector: 'part=web', fieldSelector: 'metadata.name!=spared' },
    ],
  };
  const entry = { name: 'web.example.com', id: 'k8s-1.30', needsRollingUpdate: 'control-plane', prune };
  publish({ ...entry, objects: [configMap('web')] });
  expect(await davit.succeed(['channels', 'get', 'addons'])).toBe('No managed addons found\n');
  expect(await davit.succeed(command)).toMatch(
    /^NAME +CURRENT +UPDATE +PKI\nweb.example.com +- +one +no\n.*Must specify --yes to update\n$/s,
  );
  expect(await cluster.get('configmap', 'web')).toBeUndefined();

  expect((await apply()).stdout).toMatch(/\nUpdated "web.example.com"\n$/);
  expect(await recordOf('web.example.com')).toBe(
    `{"channel":"${url}","id":"k8s-1.30","manifestHash":"one","systemGeneration":1}`,
  );
  expect(await markedNodes()).toEqual([]);
  expect(await davit.succeed(['channels', 'get', 'addons'])).toMatch(
    /^NAMESPACE +NAME +HASH +CHANNEL\nkube-system +web.example.com +one +file:/,
  );

  await cluster.kubectl(
    ['create', '-f', '-'],
    stream([configMap('stray', { part: 'web' }), configMap('spared', { part: 'web' })]),
  );
  publish({ ...entry, manifestHash: 'two', objects: [configMap('web'), configMap('bad', {}, { 'no key': '' })] });
  expect((await apply()).status).toBe(1);
  expect(await cluster.get('configmap', 'stray')).toBeDefined();

  publish({ ...entry, manifestHash: 'two', objects: [configMap('web')] });
  expect((await apply()).stdout).toMatch(/delete +ConfigMap default\/stray/);
  expect(await cluster.kubectl(['get', 'configmaps', '-l', 'part=web', '-o', 'name'])).toBe('configmap/spared\n');
  expect(await markedNodes()).toEqual([expect.stringContaining('control-plane')]);
});

test('a missing, malformed, tampered or clashing manifest fails its own addon only', async () => {
  await cluster.kubectl(['create', '-f', '-'], stream([definition('example.com', 'widgets', 'Widget')]));
  const { publish, apply } = newChannel();
  const tampered = { name: 'tampered', manifestHash: 'a'.repeat(64), objects: [configMap('tampered')] };
  const greedy = { name: 'greedy', objects: [deployment('greedy')], prune: { kinds: [{ kind: 'LimitRange' }] } };
  publish(
    { name: 'missing' },
    { name: 'malformed', text: 'kind: [' },
    { name: 'clash', objects: [definition('example.com', 'gadgets', 'Widget')] },
    { name: 'sound', objects: [configMap('sound')] },
    tampered,
    greedy,
  );
  const { status, stdout, stderr } = await apply();
  expect(status).toBe(1);
  expect(stdout.match(/^Updated .*/gm)).toEqual(['Updated "sound"']);
  for (const fault of [
    /missing: .*missing.yaml does not exist/,
    /malformed: .*malformed.yaml:1/,
    /clash: .*Widget/,
    /tampered: .*--ignore-hash/,
    /greedy: .*--prune-all/,
  ]) {
    expect(stderr).toMatch(fault);
  }
  publish(tampered, greedy);
  expect(await apply('--ignore-hash', '--prune-all')).toMatchObject(succeeded);
});

test("takes kOps' work as up to date, and updates a client-side install without --adopt", async () => {
  const { url, publish, apply } = newChannel();
  const installed = deployment('old', { initContainers: [{ name: 'setup', image: 'example.com/setup:1' }] });
  await cluster.kubectl(['apply', '-f', '-'], stream([installed]));
  await writeRecord('old', { channel: url, manifestHash: 'one' });
  publish({ name: 'old', objects: [installed] });
  expect((await apply()).stdout).toBe('No update required\n');

  publish({ name: 'old', manifestHash: 'two', objects: [deployment('old')] });
  expect(await apply()).toMatchObject(succeeded);
  const { spec, metadata } = await cluster.get('deployment', 'old', '--show-managed-fields');
  expect(spec.template.spec.initContainers).toBeUndefined();
  expect(metadata.managedFields).toContainEqual(expect.objectContaining({ manager: 'kops', operation: 'Apply' }));
});

test("an autoscaler's False condition does not hold back the record, and a new version alone is an update", async () => {
  const { publish, apply } = newChannel();
  const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'scaled' };
  const objects = (maxReplicas) => [
    deployment('scaled'),
    object('autoscaling/v2', 'HorizontalPodAutoscaler', 'scaled', { spec: { scaleTargetRef, maxReplicas } }),
  ];
  publish({ name: 'scaled', version: '1.0.0', objects: objects(2) });
  await apply();
  const status = {
    desiredReplicas: 1,
    conditions: [{ type: 'ScalingLimited', status: 'False', reason: 'DesiredWithinRange' }],
  };
  await cluster.kubectl([
    'patch',
    'hpa',
    'scaled',
    '--subresource=status',
    '--type=merge',
    '-p',
    JSON.stringify({ status }),
  ]);
  publish({ name: 'scaled', version: '1.1.0', manifestHash: 'two', objects: objects(3) });
  expect(await apply()).toMatchObject(succeeded);
  expect(await recordOf('scaled')).toContain('"two"');

  publish({ name: 'scaled', version: '1.2.0', manifestHash: 'two', objects: objects(4) });
  await apply();
  expect((await cluster.get('hpa', 'scaled')).spec.maxReplicas).toBe(4);
});

test('makes the CA, says that the Issuer needs cert-manager, and makes it once that is there', async () => {
  const { publish, apply } = newChannel();
  const entry = { name: 'signed.example.com', needsPKI: true, objects: [configMap('signed')] };
  const secret = async () => (await cluster.get('secret', 'signed.example.com-ca', '-n', 'kube-system')).data;
  publish(entry);
  const first = await apply();
  expect(first).toMatchObject({ status: 1, stderr: expect.stringContaining('without cert-manager') });
  const data = await secret();
  expect(new X509Certificate(atob(data['tls.crt']))).toMatchObject({
    ca: true,
    subject: 'CN=signed.example.com',
    subjectAltName: 'DNS:signed.example.com',
  });
  expect(atob(data['tls.key'])).toContain('BEGIN RSA PRIVATE KEY');

  publish(entry, { name: 'certmanager.io', objects: [definition('cert-manager.io', 'issuers', 'Issuer')] });
  const second = await apply('--diff');
  expect(second).toMatchObject({ status: 0, stdout: expect.stringMatching(/signed.example.com +one +- +yes/) });
  expect((await cluster.get('issuer', 'signed.example.com', '-n', 'kube-system')).spec).toEqual({
    ca: { secretName: 'signed.example.com-ca' },
  });
  expect(await secret()).toEqual(data);
  expect(first.output + second.output).not.toContain(data['tls.key'].slice(60, 100));
});

test("removes an orphan that kOps installed, by kOps' labels", async () => {
  const { url, publish, apply } = newChannel();
  const labels = { 'addon.kops.k8s.io/name': 'left', 'app.kubernetes.io/managed-by': 'kops' };
  await cluster.kubectl(['create', '-f', '-'], stream([configMap('left', labels)]));
  await writeRecord('left', { channel: url, manifestHash: 'one' });
  publish();
  expect((await apply()).stderr).toContain('davit channels remove left');
  await davit.succeed(['channels', 'remove', 'left', '--yes', '--no-wait']);
  expect(await cluster.get('configmap', 'left')).toBeUndefined();
  await davit.succeed(['channels', 'remove', 'left', '--yes']);
  expect(await recordOf('left')).toBeUndefined();
});

test('--interval follows a channel, and /readyz says how the last round went', async () => {
  const { publish, command } = newChannel();
  const run = davit.start([...command, '--yes', '--interval', '200ms', '--readyz-port', '0']);
  onTestFinished(() => void run.child.kill());
  await expect.poll(run.output).toContain('does not exist');
  const readiness = async () => (await fetch(/http:\S+readyz/.exec(run.output())[0])).status;
  expect(await readiness()).toBe(503);
  publish({ name: 'later', objects: [configMap('later')] });
  await expect.poll(run.output).toMatch(/Updated "later"\nNo update required/);
  expect(await readiness()).toBe(200);
  run.child.kill('SIGTERM');
  expect((await run.ended).status).toBe(0);
});

test('repair is suspended while kOps has recorded another release', async () => {
  const { kubectl, get } = cluster;
  const annotation = 'addons.k8s.io/contested';
  const channel = newChannel();
  channel.publish({ name: 'contested', objects: [configMap('contested', {}, { by: 'davit' })] });
  await channel.apply();
  await davit.succeed(['addons', 'repair', 'contested', 'on']);
  const ours = (await get('namespace', 'kube-system')).metadata.annotations[annotation];
  const record = (value) => kubectl(['annotate', '--overwrite', 'namespace', 'kube-system', `${annotation}=${value}`]);
  await record(ours.replace('"one"', '"two"'));
  await kubectl(['patch', 'configmap', 'contested', '-p', '{"data":{"by":"kops"}}']);

  await using _server = await served(davit);
  await expect.poll(async () => (await get('addon', 'contested')).status.sync).toBe('Drifted');
  const { objects } = await davit.json(['addons', 'status', 'contested']);
  expect(objects.map(({ reason }) => reason)).toContainEqual(expect.stringContaining('repair is suspended'));
  expect((await get('configmap', 'contested')).data.by).toBe('kops');

  await record(ours);
  await expect.poll(async () => (await get('configmap', 'contested')).data.by).toBe('davit');
});
