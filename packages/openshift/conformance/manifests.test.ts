import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseDocuments, toYamlStream } from '@davit/manifest';
import { corpusPath, scratchFolder, startTestCluster } from '@davit/testbed';
import { describe, expect, onTestFinished, test } from 'vitest';
import { generateManifests } from '../src/index.ts';

const corpus = corpusPath('openshift');
const examples = join(import.meta.dirname, '../../../examples/openshift');
const uuid = '33333333-3333-4333-8333-333333333333';
const values = {
  'aws.publicZoneID': 'Z0000000EXAMPLE00000',
  'gcp.publicZone': 'public',
  'azure.subscriptionID': uuid,
  'azure.tenantID': uuid,
};
const releaseImage = Buffer.from('kind: InternalReleaseImage\nmetadata: {name: cluster}');
const parse = (bytes) => parseDocuments(String(bytes), 'file')[0];

async function generate(input, others = []) {
  const folder = new Map([
    ['install-config.yaml', Buffer.from(input)],
    ['openshift/image.yaml', releaseImage],
    ...others,
  ]);
  const { output, findings } = await generateManifests(folder, { values });
  expect(findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  return new Map(output.changes.filter(({ bytes }) => bytes).map(({ path, bytes }) => [path, parse(bytes)]));
}

function withoutEmpty(value) {
  if (typeof value !== 'object' || value === null) return value === '' || value === null ? undefined : value;
  const entries = Object.entries(value)
    .map(([key, inner]) => [key, withoutEmpty(inner)])
    .filter(([, inner]) => inner !== undefined);
  if (entries.length === 0) return undefined;
  return Array.isArray(value) ? entries.map(([, inner]) => inner) : Object.fromEntries(entries);
}

describe.skipIf(!corpus)('OpenShift manifests', () => {
  test('fit the real CRDs, status included, verify with openssl and leak no credential', async () => {
    const inputs = [
      ...readdirSync(join(corpus, 'install-configs')).map((file) => join(corpus, 'install-configs', file)),
      ...readdirSync(examples).map((name) => join(examples, name, 'install-config.yaml')),
    ];
    const objects = (await Promise.all(inputs.map((file) => generate(readFileSync(file))))).flatMap((files) => {
      const root = files.get('manifests/kube-system-configmap-root-ca.yaml').data['ca.crt'];
      for (const { data } of [...files.values()].filter(({ metadata }) => metadata.name.endsWith('-tls'))) {
        const cwd = scratchFolder({ root, leaf: Buffer.from(data['tls.crt'], 'base64') });
        expect(
          String(execFileSync('openssl', ['verify', '-x509_strict', '-CAfile', 'root', 'leaf'], { cwd })),
        ).toContain('OK');
      }
      return [...files.values()];
    });
    expect(objects.filter(({ metadata }) => metadata.name === 'internal-release-image-tls')).toHaveLength(1);
    expect(JSON.stringify(objects.filter(({ kind }) => !['Secret', 'Proxy'].includes(kind)))).not.toMatch(
      /DUMMY|CHANGE-ME|ZHVtbXk6/,
    );

    const { kubectl, stop } = await startTestCluster();
    onTestFinished(stop);
    await kubectl(['apply', '--server-side', '-f', join(corpus, 'crds')]);
    await kubectl(['wait', '--for=condition=Established', 'crd', '--all', '--timeout=120s']);
    await kubectl(['create', 'namespace', 'openshift-ingress-operator']);
    const custom = objects.filter(({ apiVersion }) => apiVersion !== 'v1');
    const strictly = ['--dry-run=server', '--validate=strict', '-f', '-'];
    await kubectl(['create', ...strictly], toYamlStream(custom));
    const withStatus = custom.filter(({ status }) => status);
    await kubectl(
      ['create', '-f', '-'],
      toYamlStream([...new Map(withStatus.map((object) => [object.kind, { ...object, spec: {} }])).values()]),
    );
    await kubectl(['apply', '--server-side', '--subresource=status', ...strictly], toYamlStream(withStatus));
  });

  test.each(['vsphere-4.16', 'aws-4.7', 'none-mirrors-4.6'])(
    "match the installer's for %s, but for what its release did otherwise",
    async (name) => {
      const folder = join(corpus, 'observed', name, 'manifests');
      const observed = readdirSync(folder).map((file) => [`manifests/${file}`, readFileSync(join(folder, file))]);
      const input = parse(readFileSync(join(folder, 'cluster-config.yaml')))
        .data['install-config'].replace('pullSecret: ""', `pullSecret: '{"auths":{"r":{"auth":"eA=="}}}'`)
        .replace(/(user|password): ""/g, '$1: x')
        .replace('OpenShiftSDN', 'OVNKubernetes');
      const ours = await generate(input, observed);
      const differing = {
        'vsphere-4.16': ['template', 'nodeNetworking'],
        'aws-4.7': [
          'networkType',
          'controlPlaneTopology',
          'infrastructureTopology',
          'cpuPartitioning',
          'defaultPlacement',
          'loadBalancer',
          'cloudConfig',
        ],
        'none-mirrors-4.6': [
          'networkType',
          'controlPlaneTopology',
          'infrastructureTopology',
          'cpuPartitioning',
          'defaultPlacement',
          'etcdDiscoveryDomain',
          'upstream',
        ],
      }[name].concat('channel');
      const comparable = (object) =>
        withoutEmpty(JSON.parse(JSON.stringify(object, (key, value) => (differing.includes(key) ? undefined : value))));
      const compared = observed.filter(([path]) => /-0\d-config|cvo-|kube-cloud/.test(path));
      expect(compared).toHaveLength(8);
      for (const [path, bytes] of compared) expect(comparable(ours.get(path)), path).toEqual(comparable(parse(bytes)));
    },
  );
});
