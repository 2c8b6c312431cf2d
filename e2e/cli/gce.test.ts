import { execFile } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import {
  condaEnvironment,
  DISCOVERY_PACKAGES,
  TOFU_PACKAGES,
  corpusPath,
  davitFor,
  scratchFolder,
} from '@davit/testbed';
import { describe, expect, test } from 'vitest';
import { startCompute } from './gce-stand-in.ts';

const davit = davitFor();
const corpus = corpusPath('kops/gce');
const read = (...path) => readFileSync(join(...path), 'utf8');
const example = (name) => read(import.meta.dirname, '../../examples/gce', name, 'templates.yaml');
const spot = example('spot-gpu');
const apply = (compute, input, ...flags) =>
  davit.run(['gce', 'apply', '-f', '-', '--yes', ...flags], { input, env: compute.env });

async function validModule(input) {
  const out = scratchFolder();
  const { references } = await davit.json(['gce', 'terraform', '-f', '-', '--out', out], { input });
  const prefix = await condaEnvironment(TOFU_PACKAGES);
  const [host] = readdirSync(join(prefix, 'plugins'));
  const env = { ...process.env, TF_CLI_CONFIG_FILE: join(out, 'tofurc'), CHECKPOINT_DISABLE: '1' };
  const tofu = (...args) => promisify(execFile)(join(prefix, 'bin/tofu'), args, { cwd: out, env });
  await tofu('fmt', '-check');
  const needs = {
    google_compute_network: 'name = "stub"',
    google_compute_subnetwork: 'name = "stub"\nnetwork = "stub"',
    google_service_account: 'account_id = "stub-account"',
  };
  const stubs = references
    .map((name) => name.split('.'))
    .map(([type, label]) => `resource "${type}" "${label}" {\n${needs[type]}\n}\n`);
  const provider = `terraform {\nrequired_providers {\ngoogle = { source = "${host}/hashicorp/google" }\n}\n}\n`;
  writeFileSync(join(out, 'rest.tf'), provider + stubs.join(''));
  writeFileSync(
    env.TF_CLI_CONFIG_FILE,
    `provider_installation {\nfilesystem_mirror {\npath = "${prefix}/plugins"\n}\n}\n`,
  );
  await tofu('init', '-backend=false', '-input=false');
  await tofu('validate');
  return out;
}

test('writes Terraform that OpenTofu accepts, for spot, a GPU, alias ranges, awkward text and bare templates', async () => {
  const awkward =
    '      ../up: "a\\nb"\n      signs: "$${x} %{y} \\" \\\\ \\t \\x01"\n  - {name: 1.bare, machineType: g2-standard-4, bootDiskImage: own}\n';
  const out = await validModule(spot + awkward);
  const text = read(out, 'instance_templates.tf');
  expect(text).toContain('"$${HOME}/.cache"');
  expect(text).toContain('provisioning_model  = "SPOT"');
  expect(text).toContain('auth/compute.readonly');
  expect(text.match(/alias_ip_range/g)).toHaveLength(2);
  expect(readdirSync(join(out, 'data'))).toHaveLength(1);
}, 600_000);

describe.skipIf(!corpus)("kOps' cases", () => {
  test.each(['minimal', 'private', 'long-cluster-name', 'service-accounts'])('%s', async (name) => {
    const input = JSON.parse(read(corpus, name, 'input.json'));
    // The prefixes must come out the same when they are derived from the names.
    for (const template of input.templates) delete template.namePrefix;
    const out = await validModule(JSON.stringify(input));
    expect(read(out, 'instance_templates.tf')).toBe(read(corpus, name, 'expected.tf'));
    for (const file of readdirSync(join(corpus, name, 'data')))
      expect(read(out, 'data', file)).toBe(read(corpus, name, 'data', file));
  });
});

test('creates once through rate limits and lost answers, shows the change, and prunes only its own unused templates', async () => {
  const compute = Object.assign(await startCompute(), { rateLimits: 2, lostAnswers: 1 });
  for (const name of ['trainers-1', 'trainers-gpu-1']) compute.templates.set(name, { name });
  compute.inUse.add('trainers-1');
  expect((await apply(compute, spot)).status).toBe(0);
  expect((await apply(compute, spot)).stdout).toContain('no changes');
  expect(compute.posts).toHaveLength(1);

  const changed = await apply(compute, spot.replace('200', '300'), '--prune');
  expect(changed.stdout).toContain('diskSizeGb: 200 → 300');
  expect([...compute.templates.keys()]).toEqual(['trainers-1', 'trainers-gpu-1', compute.posts[1].name]);

  compute.failing = true;
  expect(await apply(compute, spot, '--prune')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('QUOTA_EXCEEDED'),
  });
  expect(compute.templates.size).toBe(3);
});

test("sends bodies that fit Google's discovery schema, signed with a key file", async () => {
  const compute = await startCompute();
  const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ type: 'pkcs8', format: 'pem' });
  const folder = scratchFolder({
    key: JSON.stringify({ type: 'service_account', client_email: 'a@example.com', private_key: key }),
  });
  for (const input of [spot, example('web-servers')]) await apply(compute, input, '--credentials', join(folder, 'key'));
  expect([...compute.tokens].every((token) => token.startsWith('Bearer ey'))).toBe(true);

  const lib = join(await condaEnvironment(DISCOVERY_PACKAGES), 'lib');
  const python = readdirSync(lib).find((name) => /^python3\.\d\d$/.test(name));
  const { schemas } = JSON.parse(
    read(lib, python, 'site-packages/googleapiclient/discovery_cache/documents/compute.v1.json'),
  );
  function check(value, declared, path) {
    expect(declared, path).toBeDefined();
    const schema = schemas[declared.$ref] ?? declared;
    expect(Array.isArray(value) ? 'array' : typeof value, path).toBe(schema.type.replace('integer', 'number'));
    if (schema.enum) expect(schema.enum, path).toContain(value);
    for (const [name, inner] of typeof value === 'object' ? Object.entries(value) : []) {
      check(inner, schema.items ?? schema.properties?.[name] ?? schema.additionalProperties, `${path}.${name}`);
    }
  }
  expect(compute.posts).toHaveLength(2);
  for (const body of compute.posts) check(body, schemas.InstanceTemplate, 'body');
}, 600_000);

test("treats GCE's limits as errors for the API and warnings for Terraform", async () => {
  const [compute, input] = [await startCompute(), `${spot}    labels: {Team: a}\n`];
  expect(await apply(compute, input)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('templates[0].labels.Team'),
  });
  const written = await davit.run(['gce', 'terraform', '-f', '-', '--out', scratchFolder()], { input });
  expect(written).toMatchObject({ status: 0, stderr: expect.stringContaining('warning:') });
  expect(compute.tokens.size).toBe(0);
});
