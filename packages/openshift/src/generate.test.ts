import { readFileSync } from 'node:fs';
import { maskInput, parseDocuments, unmaskInput } from '@davit/manifest';
import { expect, test } from 'vitest';
import { generateManifests, SECRET_KEYS } from './index.ts';

const example = (name) =>
  readFileSync(new URL(`../../../examples/openshift/${name}/install-config.yaml`, import.meta.url), 'utf8');
const generate = (text) => generateManifests(new Map([['install-config.yaml', Buffer.from(text)]]));
async function objectIn(text, file) {
  const { output } = await generate(text);
  return parseDocuments(String(output.changes.find(({ path }) => path.includes(file)).bytes), file)[0];
}
const noProxy = async (name, extra = '') =>
  (
    await objectIn(
      `${example(name).replace('Domain: example.com', '$&.')}proxy: {httpProxy: "http://p:1"${extra}}`,
      'proxy',
    )
  ).status.noProxy;

test('computes noProxy as the cluster does', async () => {
  expect(await noProxy('aws', ', noProxy: "*"')).toBe('*');
  expect(await noProxy('aws')).toBe(
    '.cluster.local,.eu-central-1.compute.internal,.svc,10.0.0.0/16,10.128.0.0/14,127.0.0.1,169.254.169.254,172.30.0.0/16,api-int.inner.example.com,localhost',
  );
  expect(await noProxy('bare-metal')).not.toContain('169.254');
});

test('reports faults of shape and of meaning together, each with its path', async () => {
  const text = `${example('vsphere').replace('name: virtual', 'name: a.b').replace('/main/datastore/', '')}fips: maybe\nsshKey: ssh-rsa AAAA\ncolour: red\nnetworking: {serviceNetwork: [10.0.1.0/24]}\n`;
  expect((await generate(text)).findings.map(({ severity, path }) => `${severity} ${path}`).sort()).toEqual([
    'error fips',
    'error metadata.name',
    'error networking.serviceNetwork[0]',
    'error platform.vsphere.failureDomains[0].topology.datastore',
    'error sshKey',
    'warning colour',
  ]);
});

test('upgrades flat vSphere fields, and redacts both spellings and fencing logins', async () => {
  const flat =
    'vsphere: {vcenter: vc, username: CHANGE-ME, password: CHANGE-ME, datacenter: d, cluster: c, network: net, defaultDatastore: s, clusterOSImage: "https://u:CHANGE-ME@h/i"}';
  const login = '{address: "redfish://u:CHANGE-ME@h", username: CHANGE-ME, password: CHANGE-ME}';
  const inputs = {
    'computeCluster: /d/host/c': example('external').replace(/external:\n.*\n.*/, flat),
    'address: redfish://h': `${example('external')}controlPlane: {replicas: 2, fencing: {credentials: [${login}, ${login}]}}`,
  };
  for (const [expected, text] of Object.entries(inputs)) {
    const recorded = (await objectIn(text, 'cluster-config')).data['install-config'];
    expect(recorded).toContain(expected);
    expect(recorded).not.toContain('CHANGE-ME');
  }
});

test('a mask keeps its own value when lines move, and is refused anywhere else', () => {
  const stored =
    "x: &p one\nhosts:\n- password: *p\n- password: 'two'\n- url: http://u:three@h\npullSecret: |\n  four\n# password: five\n";
  const masked = maskInput(stored, 'f', SECRET_KEYS);
  expect(masked).not.toMatch(/one|two|three|four|five/);
  expect(unmaskInput(masked, stored, 'f', SECRET_KEYS)).toBe(stored);
  expect(unmaskInput('password: ••••••••#2', stored, 'f', SECRET_KEYS)).toBe('password: "two"');
  expect(() => unmaskInput('name: ••••••••#2', stored, 'f', SECRET_KEYS)).toThrow('f:1');
});
