import { fileURLToPath } from 'node:url';
import { corpusPath, sample } from '@davit/testbed';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { allEstablished, definition, statusPatch } from './operators-scene.ts';
import { served, workbench } from './workbench.ts';

const FINALIZER = 'checluster.che.eclipse.org';
const SUFFIX = 'CHE_INFRA_OPENSHIFT_ROUTE_HOST_DOMAIN__SUFFIX';
const OWN_CRD = fileURLToPath(new URL('../../examples/che/che-example/crd.yaml', import.meta.url));
const realCrd = corpusPath('che', 'checlusters.org.eclipse.che.yaml');

// A plain API server gives a Route no host. This webhook stands in for the OpenShift code that does.
const { davit, kubectl, get, apply, caBundle } = await workbench({
  webhooks({ review }) {
    const { name, namespace } = review.request.object.metadata;
    const patch = [{ op: 'add', path: '/spec/host', value: `${name}-${namespace}.apps.probed.example` }];
    return { allowed: true, patch };
  },
});
const settle = () => davit.json(['che', 'reconcile', '--once', '--yes']);
const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 200 });
const install = async (...files) => {
  await kubectl(['apply', '--server-side', '--force-conflicts', ...files.flatMap((file) => ['-f', file])]);
  await allEstablished(kubectl);
};

function che(path, networking, suffix) {
  const components = suffix === undefined ? undefined : { cheServer: { extraProperties: { [SUFFIX]: suffix } } };
  const { metadata } = sample.configMap(path);
  return { apiVersion: 'org.eclipse.che/v2', kind: 'CheCluster', metadata, spec: { networking, components } };
}

function workspace(path, cheName, annotations = {}) {
  const config = sample.configMap(path);
  const labels = {
    'app.kubernetes.io/name': cheName,
    'app.kubernetes.io/part-of': 'che.eclipse.org',
    'app.kubernetes.io/component': 'gateway-config',
  };
  return { ...config, metadata: { ...config.metadata, labels, annotations } };
}

async function chesIn(namespace) {
  return Object.fromEntries(
    (await get('checlusters', '-n', namespace)).items.map((item) => [item.metadata.name, item]),
  );
}

async function scenarios(namespace, withoutDomain) {
  const full = { hostname: 'che.example.com', domain: 'spec.example.com' };
  await apply(
    sample.namespace(namespace),
    che(`${namespace}/plain`, full),
    che(`${namespace}/property`, full, 'property.example.com'),
    che(`${namespace}/blank`, full, ' '),
    che(`${namespace}/no-domain`, { hostname: full.hostname }),
    che(`${namespace}/no-host`, { domain: full.domain }),
    workspace(`${namespace}/ours`, 'plain'),
    workspace(`${namespace}/theirs`, 'plain', { 'che.routing.controller.devfile.io/che-name': 'another' }),
  );
  const usable = ({ instances }) =>
    instances.filter((each) => each.namespace === namespace && each.usable).map(({ name }) => name);
  expect(usable(await settle())).toEqual(['blank', 'plain', 'property']);
  const first = await chesIn(namespace);
  const active = (workspaceBaseDomain) => ({ chePhase: 'Active', gatewayPhase: 'Established', workspaceBaseDomain });
  expect(first.plain.metadata.finalizers).toEqual([FINALIZER]);
  expect(first.plain.status).toEqual(active('spec.example.com'));
  expect(first.property.status).toEqual(active('property.example.com'));
  expect(first.blank.status).toEqual(active('spec.example.com'));
  expect(first['no-domain'].status).toMatchObject({
    chePhase: 'Inactive',
    message: expect.stringContaining(withoutDomain),
  });
  expect(first['no-host'].status.message).toContain('Waiting for the Che host');

  await Promise.all([
    kubectl(statusPatch('checluster', `${namespace}/no-host`, { cheURL: 'http://late.example.com/dashboard/' })),
    kubectl(['delete', 'checluster', 'plain', '-n', namespace, '--wait=false']),
  ]);
  const report = await settle();
  expect(usable(report)).toEqual(['blank', 'no-host', 'property']);
  expect(report.instances).toContainEqual(expect.objectContaining({ namespace, host: 'late.example.com' }));
  const second = await chesIn(namespace);
  expect(second.blank.metadata.resourceVersion).toBe(first.blank.metadata.resourceVersion);
  expect(second.plain.status).toMatchObject({
    chePhase: 'PendingDeletion',
    message: 'Finalization has failed: there are 1 devworkspaces associated with this Che manager',
  });
  await kubectl(['delete', 'configmap', 'ours', '-n', namespace]);
  await settle();
  expect((await chesIn(namespace)).plain).toBeUndefined();
}

describe('on plain Kubernetes', () => {
  beforeAll(() => install(OWN_CRD));

  test('settles each scenario on the example’s CRD', () =>
    scenarios('own', '- spec.networking.domain must be specified'));

  test('writes nothing without consent, on a guarded context, or beside a real che-operator', async () => {
    await apply(che('default/shy', { hostname: 'a.example.com', domain: 'example.com' }));
    const asked = await davit.run(['che', 'reconcile', '--once', '--exit-code']);
    expect(asked).toMatchObject({ status: 3, stdout: expect.stringContaining(`add the finalizer ${FINALIZER}`) });
    await davit.succeed(['clusters', 'mark', 'sandbox-1', 'read-only']);
    await expect(settle()).rejects.toThrow('read-only');
    await davit.succeed(['clusters', 'mark', 'sandbox-1', 'none']);
    await apply(sample.deployment('default/che-operator'));
    expect((await settle()).onlyReports).toContain('default/che-operator');
    await kubectl(['delete', 'deployment', 'che-operator']);
    const { shy } = await chesIn('default');
    expect([shy.metadata.finalizers, shy.status]).toEqual([undefined, undefined]);
  });

  test('a server follows the switch, respects a release, and leaves no finalizer when switched off', async () => {
    await davit.succeed(['che', 'switch', 'on', '--yes']);
    await using _server = await served(davit);
    await eventually(async () => expect((await chesIn('default')).shy.status?.chePhase).toBe('Active'));
    await davit.succeed(['che', 'release', 'default/shy']);
    await apply(che('default/later', {}));
    await eventually(async () => expect((await chesIn('default')).later.status?.chePhase).toBe('Inactive'));
    expect((await chesIn('default')).shy.metadata.finalizers).toBeUndefined();
    await davit.succeed(['che', 'switch', 'off', '--yes']);
    expect((await get('checlusters', '-A')).items.flatMap(({ metadata }) => metadata.finalizers ?? [])).toEqual([]);
  });

  test.skipIf(!realCrd)('settles each scenario on the real CRD', async () => {
    await kubectl(['delete', '-f', OWN_CRD]);
    await install(realCrd);
    await scenarios('real', '- spec.networking.domain must be specified');
  });
});

describe('with the OpenShift CRDs', () => {
  beforeAll(async () => {
    const names = ['routes.route.openshift.io.yaml', 'clusteroperators.config.openshift.io.yaml'];
    if (realCrd) return install(...names.map((name) => corpusPath('openshift', 'crds', name)));
    await apply(definition('Route', 'route.openshift.io'), definition('ClusterOperator', 'config.openshift.io'));
    return install(OWN_CRD);
  });

  test('settles each scenario, and needs no domain in the spec', () => scenarios('openshift', 'Could not auto-detect'));

  test('takes the domain from a Route’s host, and leaves no Route behind', async () => {
    const webhook = {
      name: 'hosts.example.com',
      admissionReviewVersions: ['v1'],
      sideEffects: 'None',
      clientConfig: { caBundle, service: { namespace: 'default', name: 'hosts' } },
      rules: [
        { apiGroups: ['route.openshift.io'], apiVersions: ['v1'], operations: ['CREATE'], resources: ['routes'] },
      ],
    };
    await apply(sample.service('default/hosts'), {
      apiVersion: 'admissionregistration.k8s.io/v1',
      kind: 'MutatingWebhookConfiguration',
      metadata: { name: 'hosts' },
      webhooks: [webhook],
    });
    await eventually(async () => {
      await settle();
      expect((await chesIn('openshift'))['no-domain'].status).toMatchObject({
        chePhase: 'Active',
        workspaceBaseDomain: 'apps.probed.example',
      });
    });
    expect((await get('routes', '-A')).items).toEqual([]);
  });
});
