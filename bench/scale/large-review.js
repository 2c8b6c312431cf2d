import { readFileSync } from 'node:fs';
import { readDocuments } from '@davit/manifest';
import { addonFolder, corpusPath, manifestText } from '@davit/testbed';
import { report, reportLongestTask } from './report.js';
import { withServer } from './server.js';
import { load, profileFor, takeLongestTask } from './tab.js';

const NAME = 'prometheus-operator';
const WHEEL_TURNS = 8;

const isDefinition = ({ kind }) => kind === 'CustomResourceDefinition';
const bytesOf = (objects) => manifestText(objects).length;

/** The whole bundle, or for a smaller `share` the rest of it with as many of its CRDs as fit, largest first. */
export function bundleOf(share) {
  const file = corpusPath('manifests', `${NAME}.yaml`);
  if (!file) return undefined;
  const all = readDocuments(readFileSync(file, 'utf8'), file).map(({ value }) => value);
  const objects = all.filter((object) => !isDefinition(object));
  for (const definition of all.filter(isDefinition).sort((a, b) => bytesOf([b]) - bytesOf([a])))
    if (bytesOf([...objects, definition]) <= bytesOf(all) * share) objects.push(definition);
  return objects;
}

/** As a new release would: one description in five is reworded, and one object in ten gains a field. */
function nextRelease(objects) {
  let [descriptions, shapes] = [0, 0];
  const change = (key, value) => {
    if (key === 'description' && typeof value === 'string' && ++descriptions % 5 === 0)
      return `${value.replace(/\bthe\b/g, 'this')}\nIt requires release ${descriptions} or later.`;
    if (value?.type !== 'object' || !value.properties || !value.description || ++shapes % 10 !== 0) return value;
    const addedField = { type: 'string', description: 'A field that the former release did not have.' };
    return { ...value, properties: { ...value.properties, addedField } };
  };
  return objects.map((object) => (isDefinition(object) ? JSON.parse(JSON.stringify(object), change) : object));
}

export function installBundle({ davit }, objects) {
  return davit.succeed(['addons', 'enable', addonFolder(NAME, objects), '--yes']);
}

export async function largeReview(stage, browser, objects) {
  const { cluster } = stage;
  await withServer(stage, async (server) => {
    const addons = [{ addon: addonFolder(NAME, nextRelease(objects)) }];
    const plan = await server.api('createPlan', { cluster }, { action: 'enable', addons });
    const changed = plan.addons[0].objects.filter(({ action, ref }) => action === 'update' && isDefinition(ref));
    if (changed.length !== objects.filter(isDefinition).length) throw new Error('The plan does not change every CRD.');
    const profile = await profileFor(browser, server);
    for (const layout of ['split', 'inline']) {
      const page = await profile.newPage();
      await load(page, `/clusters/${cluster}/review/${plan.id}?diff=${layout}`, ['[aria-label=Counts]']);
      const longest = { opening: 0, scrolling: 0 };
      const note = async (phase) => (longest[phase] = Math.max(longest[phase], await takeLongestTask(page)));
      await takeLongestTask(page);
      let slowest = 0;
      for (const { ref } of changed) {
        const row = page.locator('li', { has: page.locator(`button[aria-expanded]:has-text(" ${ref.name}")`) });
        slowest = Math.max(slowest, await open(row));
        await note('opening');
        await row.locator('.code').hover();
        await scroll(page, 600);
        await scroll(page, 6000);
        await note('scrolling');
      }
      await page.mouse.move(5, 400);
      await scroll(page, -400);
      await note('scrolling');
      await page.close();
      const work = `Review of ${changed.length} changed CRDs, ${(bytesOf(objects) / 1e6).toFixed(1)} MB as JSON, ${layout}`;
      reportLongestTask(`${work}: the longest task while scrolling`, longest.scrolling);
      report(`${work}: the longest task while opening the diffs`, `${Math.round(longest.opening)} ms`);
      report(`${work}: the slowest diff, from click to screen`, `${Math.round(slowest)} ms`);
    }
    await profile.close();
  });
}

function open(row) {
  return row.evaluate(async (item) => {
    item.scrollIntoView();
    item.id = 'opening';
    const began = Date.now();
    item.querySelector('button').click();
    const shown = await globalThis.bench.shown(['#opening .cm-changedLine']);
    item.removeAttribute('id');
    return shown - began;
  });
}

async function scroll(page, pixels) {
  for (let turn = 0; turn < WHEEL_TURNS; turn++) {
    await page.mouse.wheel(0, pixels);
    await page.evaluate(() => globalThis.bench.painted());
  }
}
