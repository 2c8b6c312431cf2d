import { setTimeout as sleep } from 'node:timers/promises';
import { sample } from '@davit/testbed';
import { until } from './server.js';

/** These stay Degraded, so they stay the first rows of the table. */
export const ON_SCREEN = 10;
export const FIRST_ROW = 'tbody tr[aria-rowindex] a';
const NAMESPACES = 10;
const COLUMNS = [
  { name: 'Ready', type: 'string', jsonPath: '.status.conditions[?(@.type=="Ready")].status' },
  { name: 'Change', type: 'string', jsonPath: '.status.change' },
];

/** A kind with `size` resources, each about 1 kB as the API server sends it. */
export function widgetsOf({ cluster }, size) {
  const group = `of${size}.example.com`;
  const kind = `widgets.${group}`;
  const ref = (index) => ({
    apiVersion: `${group}/v1`,
    kind: 'Widget',
    namespace: `team-${index % NAMESPACES}`,
    name: `widget-${String(index).padStart(5, '0')}`,
  });
  return { size, group, kind, ref, path: `/clusters/${cluster}/kinds/${kind}` };
}

function statusOf(index, change) {
  const [status, reason] =
    index < ON_SCREEN ? ['False', 'BuildFailed'] : change % 3 === 1 ? ['Unknown', 'Reconciling'] : ['True', 'Built'];
  const lastTransitionTime = new Date().toISOString();
  const message = `The controller has looked at it, in pass ${change}`;
  return { change: `#${change}`, conditions: [{ type: 'Ready', status, reason, message, lastTransitionTime }] };
}

export async function createWidgets(stage, size) {
  const { client } = stage;
  const widgets = widgetsOf(stage, size);
  const definition = sample.widgetDefinition(widgets.group);
  definition.spec.versions[0].additionalPrinterColumns = COLUMNS;
  const namespaces = Array.from({ length: NAMESPACES }, (_, index) => sample.namespace(`team-${index}`));
  await Promise.all([definition, ...namespaces].map((object) => client.apply(object, { manager: 'bench' })));
  await until(() => client.discovery.find(widgets.ref(0)));
  const create = (index) => {
    const { apiVersion, kind, ...metadata } = widgets.ref(index);
    const labels = { 'app.kubernetes.io/name': metadata.name, 'app.kubernetes.io/part-of': metadata.namespace };
    const spec = { size: index, image: 'example.com/widgets:v2.4.0', hosts: [`${metadata.name}.example.com`] };
    return client.create({ apiVersion, kind, metadata: { ...metadata, labels }, spec, status: statusOf(index, 0) });
  };
  // The API server holds back each creation for two seconds while a kind is new.
  await create(0);
  await Promise.all(Array.from({ length: size - 1 }, (_, index) => create(index + 1)));
  return widgets;
}

let lastChange = 0;

/**
 * Changes statuses on a fixed schedule, whether or not earlier writes have ended. One change in ten goes to a row on
 * screen; the others go all over the list, and many move their row. Resolves with the rate that was reached.
 */
export async function churn({ client }, { size, ref }, perSecond, seconds) {
  const began = performance.now();
  const writes = [];
  while (writes.length < perSecond * seconds) {
    await sleep(5);
    while (writes.length < Math.min((performance.now() - began) / 1000, seconds) * perSecond) {
      const change = ++lastChange;
      const index = change % 10 === 0 ? (change / 10) % ON_SCREEN : ON_SCREEN + ((change * 7919) % (size - ON_SCREEN));
      writes.push(client.patch(ref(index), 'merge', { status: statusOf(index, change) }).then(() => {}));
    }
  }
  await Promise.all(writes);
  return writes.length / ((performance.now() - began) / 1000);
}
