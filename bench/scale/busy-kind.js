import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { program, scratchFolder } from '@davit/testbed';
import { report, reportAtMost, reportLongestTask, thousands } from './report.js';
import { sampleMemory, withServer } from './server.js';
import { load, profileFor, tabMemory, takeLongestTask } from './tab.js';
import { churn, FIRST_ROW, ON_SCREEN } from './widgets.js';

/** Until about then the heap grows by the code that V8 compiles. */
const WARM_UP_SECONDS = 45;
const SECONDS = Number(process.env.BENCH_SECONDS ?? 60);

export async function busyKind(stage, browser, widgets) {
  const perSecond = widgets.size / 50;
  await withServer(stage, async (server) => {
    const endSampling = sampleMemory(server);
    const profile = await profileFor(browser, server);
    const page = await profile.newPage();
    await load(page, widgets.path, [FIRST_ROW]);
    await page.locator(`table[aria-rowcount="${widgets.size + 1}"]`).waitFor();
    const kubectl = await watchWithKubectl(stage, widgets);
    await churn(stage, widgets, perSecond, WARM_UP_SECONDS);
    const before = await tabMemory(page);

    await page.evaluate(noteChangesOnScreen);
    await takeLongestTask(page);
    kubectl.changes.length = 0;
    const reached = await churn(stage, widgets, perSecond, SECONDS);
    await sleep(1000);
    kubectl.stop();
    const longest = await takeLongestTask(page);
    const sightings = await page.evaluate(() => globalThis.sightings.splice(0));
    const after = await tabMemory(page);
    await profile.close();

    const work = `${thousands(widgets.size)} resources`;
    const delays = delaysOf(kubectl.changes, sightings);
    report(`${work}: changes a second`, Math.round(reached), { target: perSecond, met: reached >= perSecond * 0.98 });
    reportAtMost(`${work}: the server's peak memory`, Math.max(...(await endSampling())), 300, 'MB');
    const [from, to] = [before, after].map(({ megabytes, nodes }) => `${megabytes.toFixed(1)} MB, ${nodes} nodes`);
    const ratio = after.megabytes / before.megabytes;
    report(`${work}: the tab after ${SECONDS} s; before`, to, { beside: from, ratio, target: 1.1, met: ratio <= 1.1 });
    reportLongestTask(`${work}: the longest task`, longest);
    const p95 = delays[Math.ceil(delays.length * 0.95) - 1];
    reportAtMost(`${work}: on screen after \`kubectl get -w\`, p95 of ${delays.length}`, p95, 150, 'ms');
  });
}

/** Notes when kubectl prints each change to a row that is on screen. */
async function watchWithKubectl({ kubeconfig }, { kind, ref }) {
  const flags = ['--kubeconfig', kubeconfig, '--cache-dir', scratchFolder(), '--all-namespaces', '--watch-only'];
  const child = spawn(await program('kubectl'), ['get', kind, ...flags], { stdio: ['ignore', 'pipe', 'inherit'] });
  const names = new Set(Array.from({ length: ON_SCREEN }, (_, index) => ref(index).name));
  const changes = [];
  createInterface(child.stdout).on('line', (line) => {
    const [, name, change] = /(widget-\d+).*#(\d+)/.exec(line) ?? [];
    if (names.has(name)) changes.push({ name, change: Number(change), at: Date.now() });
  });
  return { changes, stop: () => child.kill() };
}

/** Runs in the page. */
function noteChangesOnScreen() {
  const latest = new Map();
  globalThis.sightings = [];
  const look = async () => {
    const fresh = [...document.querySelectorAll('tbody tr[aria-rowindex]')]
      .map(({ cells }) => ({ name: cells[0].title, change: Number(cells[4].textContent.slice(1)) }))
      .filter(({ name, change }) => latest.get(name) !== change);
    for (const { name, change } of fresh) latest.set(name, change);
    const at = await globalThis.bench.painted();
    globalThis.sightings.push(...fresh.map((sighting) => ({ ...sighting, at })));
  };
  const everything = { subtree: true, childList: true, characterData: true };
  new MutationObserver(() => void look()).observe(document.querySelector('tbody'), everything);
}

/** In order. A change that was overtaken counts until its successor shows, and one that never shows counts as endless. */
function delaysOf(changes, sightings) {
  const shownAt = ({ name, change }) => sightings.find((seen) => seen.name === name && seen.change >= change)?.at;
  return changes.map((printed) => (shownAt(printed) ?? Infinity) - printed.at).sort((a, b) => a - b);
}
