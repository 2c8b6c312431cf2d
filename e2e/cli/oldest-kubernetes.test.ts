import { addonFolder, OLDEST_KUBERNETES, sample } from '@davit/testbed';
import { expect, test } from 'vitest';
import { widgetOperator } from './operators-scene.ts';
import { served, workbench } from './workbench.ts';

const { davit, enable, disable, get, kubectl, status } = await workbench({ kubernetes: OLDEST_KUBERNETES });

const KINDS = 'namespaces,crds,clusterroles,roles,rolebindings,deployments,replicasets,pods,configmaps,services';
const everything = async () =>
  (await kubectl(['get', KINDS, '-A', '-o', 'name'])).split('\n').filter((name) => !/davit|kube-root-ca/.test(name));

/** An operator, and a resource of a kind that reports no status. Each release has a ConfigMap that the other lacks. */
function shop(name, version) {
  const group = `${name}.example.com`;
  const objects = [
    ...widgetOperator(group, name),
    sample.widgetDefinition(`plain.${group}`),
    sample.widget(`plain.${group}`, `${name}/first`),
    sample.deployment(`${name}/web`, `web:${version}`),
    sample.configMap(`${name}/notes-${version}`),
  ];
  return addonFolder(name, objects, { version });
}

async function running(name) {
  const { items } = await get('deployments,configmaps', '-n', name);
  const parts = items.map(({ metadata, spec }) => spec?.template.spec.containers[0].image ?? metadata.name);
  return parts.filter((part) => /^(web|notes)/.test(part));
}

test('the main job, from the command line', async () => {
  const { serverVersion } = JSON.parse(await kubectl(['version', '-o', 'json']));
  expect(serverVersion.gitVersion).toContain(process.env.DAVIT_TEST_KUBERNETES || OLDEST_KUBERNETES);
  const before = await everything();

  await enable(shop('shop', '1.0.0'));
  expect(await davit.json(['addons', 'list'])).toContainEqual(
    expect.objectContaining({ name: 'shop', enabled: true, health: 'Healthy', sync: 'InSync' }),
  );
  expect(await davit.json(['operators', 'list'])).toContainEqual(
    expect.objectContaining({ name: 'shop', addon: 'shop', health: 'Healthy' }),
  );
  await enable(shop('shop', '2.0.0'));
  expect(await running('shop')).toEqual(['web:2.0.0', 'notes-2.0.0']);
  await davit.succeed(['addons', 'rollback', 'shop', '--yes']);
  expect(await running('shop')).toEqual(['web:1.0.0', 'notes-1.0.0']);
  expect(await status('shop')).toMatchObject({ version: '1.0.0', health: 'Healthy' });
  await disable('shop');
  expect(await everything()).toEqual(before);
});

test("the main job, through the server's API", async () => {
  const before = await everything();
  await using server = await served(davit);
  const at = { cluster: 'sandbox-1' };
  async function change(request) {
    const { id, digest } = await server.api('createPlan', at, request);
    const { operations } = await server.api('approvePlan', { ...at, plan: id }, { digest });
    const history = async () => (await server.api('getAddon', { ...at, addon: 'stall' }, {})).history;
    await expect.poll(history).toContainEqual(expect.objectContaining({ id: operations[0].id, phase: 'Succeeded' }));
  }

  await change({ action: 'enable', addons: [{ addon: shop('stall', '1.0.0') }] });
  await expect
    .poll(() => server.api('listAddons', at, {}))
    .toContainEqual(expect.objectContaining({ name: 'stall', health: 'Healthy' }));
  await expect
    .poll(async () => (await server.api('listOperators', at, {})).operators)
    .toContainEqual(expect.objectContaining({ addon: 'stall' }));
  await change({ action: 'enable', addons: [{ addon: shop('stall', '2.0.0') }] });
  expect(await running('stall')).toEqual(['web:2.0.0', 'notes-2.0.0']);
  await change({ action: 'rollback', name: 'stall' });
  expect(await running('stall')).toEqual(['web:1.0.0', 'notes-1.0.0']);
  await change({ action: 'disable', names: ['stall'] });
  expect(await everything()).toEqual(before);
});
