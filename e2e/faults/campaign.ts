import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { davitFor, startFaultProxy, type TestCluster } from '@davit/testbed';
import { expect } from 'vitest';
import { diceFor } from './dice.ts';
import { runWithFullDisk } from './full-disk.ts';
import { addonPath, checkInvariants, createForeignObjects } from './invariants.ts';
import { MISHAPS } from './mishaps.ts';
import { objectPath, subjectNamed, VERSIONS } from './subject.ts';

interface Campaign {
  seed: string;
  /** Addons that are worked on at the same time. */
  lanes: number;
  /** How many runs of each lane meet a mishap of their own, and how many a restart of the API server. */
  runs: number;
  restarts: number;
  onRun?: (line: string) => void;
}

/** Walks addons at random through enable, upgrade, rollback and disable, with something going wrong at every step. */
export async function runCampaign(cluster: TestCluster, { seed, lanes: count, runs, restarts, onRun }: Campaign) {
  const tally: Record<string, number> = {};
  const failures: string[] = [];
  const note = (what: string) => {
    tally[what] = (tally[what] ?? 0) + 1;
  };
  const lanes = await Promise.all(Array.from({ length: count }, (_, index) => openLane(cluster, index)));
  const run = async (lane, index: number, mishap: string, more = {}) => {
    const title = `seed ${seed}, ${lane.subject.name}, run ${index}, ${mishap}`;
    const dice = diceFor(title);
    const story: string[] = [];
    try {
      await runOnce({ ...lane, ...more, dice, note, story }, mishap);
      note('runs passed');
      onRun?.(`ok    ${title}: ${story.join(', then ')}`);
    } catch (error) {
      failures.push(`${title}: ${story.join(', then ')}\n${String(error)}\n${JSON.stringify(error.actual) ?? ''}`);
      onRun?.(`FAIL  ${failures.at(-1)}`);
    }
    note(`runs with ${mishap}`);
  };

  const order = ['network', 'kill', 'competition', 'kill', 'network', 'full disk', 'kill'];
  await Promise.all(
    lanes.map(async (lane, offset) => {
      for (let index = 0; index < runs; index++) await run(lane, index, order[(offset + index) % order.length]);
    }),
  );
  for (let index = runs; index < runs + restarts; index++) {
    const meet = meetingOf(count, cluster.restartApiServer);
    await Promise.all(lanes.map((lane) => run(lane, index, 'restart', meet(lane))));
  }
  for (const { proxy } of lanes) proxy[Symbol.dispose]();
  return { tally, failures };
}

async function openLane(cluster: TestCluster, index: number) {
  const proxy = await startFaultProxy(cluster.kubeconfig);
  const davit = davitFor(proxy.kubeconfig);
  // Every change reads this record first, so a change that succeeds has opened the store.
  const store = {
    file: join(davit.home, 'guards.json'),
    text: JSON.stringify({ format: 1, data: [{ context: 'production', guard: 'protected' }] }),
  };
  writeFileSync(store.file, store.text);
  const lane = {
    proxy,
    store,
    subject: subjectNamed(`lane${index}`, index % 2 === 1),
    davit: { ...davit, runWithFullDisk: (args) => runWithFullDisk(proxy.kubeconfig, davit.home, args) },
  };
  await createForeignObjects(lane);
  return lane;
}

async function runOnce(lane, mishap: string) {
  const { proxy, subject, davit, dice, note, story } = lane;
  const record = () => proxy.direct('GET', addonPath(subject.name));
  const before = await record();
  const change = dice.pick(changesFrom(lane, before));
  const anyChange = () => {
    const other = dice.pick(changesFrom(lane, before));
    story.push(`against ${other.title}`);
    return other;
  };
  story.push(change.title);
  note(change.action);
  const ends = await MISHAPS[mishap]({ ...lane, anyChange }, change.args).finally(() => {
    proxy.intercept = undefined;
  });
  await lane.restarted?.();
  for (const { status, output } of ends) expect(status, output).toBe(0);

  let { version } = change;
  const after = await record();
  if (mishap === 'competition' && isFinished(after)) version = versionOf(after);
  else if (mishap === 'kill' || mishap === 'competition') {
    // The next command finishes the work, or goes another way.
    const next = dice.pick([change, after ? dice.pick(changesFrom(lane, after)) : change]);
    story.push(next.title);
    await deletionsUnderWay(lane);
    await davit.succeed(next.args);
    version = next.version;
  }
  await checkInvariants(lane, version);
}

function isFinished({ spec, status }) {
  const latest = status?.history.at(-1);
  return latest?.id === spec.operation.id && latest.phase === 'Succeeded';
}

function versionOf(addon) {
  return addon?.spec.operation.revision ? addon.spec.operation.version : undefined;
}

/** A plan refuses to build on an object that is terminating, and says so. */
function deletionsUnderWay({ proxy, subject }) {
  const paths = [...new Set(VERSIONS.flatMap(subject.objectsOf).map(objectPath))];
  const terminating = async () =>
    (await Promise.all(paths.map((path) => proxy.direct('GET', path)))).some(
      (live) => live?.metadata.deletionTimestamp,
    );
  return expect.poll(terminating, { interval: 500, timeout: 120_000 }).toBe(false);
}

function changesFrom({ subject }, addon) {
  const change = (action, version, ...args) => ({
    action,
    version,
    title: `${action} ${version ?? ''}`.trim(),
    args: ['addons', ...args, '--yes', '--no-wait', '--timeout', '3m'],
  });
  const current = versionOf(addon);
  const enables = VERSIONS.filter((version) => version !== current).map((version) =>
    change(current ? 'upgrade' : 'enable', version, 'enable', subject.folderOf(version), '--replace'),
  );
  if (!current) return enables;
  const disable = change('disable', undefined, 'disable', subject.name);
  const good = addon.status?.history.findLast(
    ({ phase, revision, version }) => phase === 'Succeeded' && revision && version !== current,
  );
  const rollback = good && change('rollback', good.version, 'rollback', subject.name, `${good.number}`, '--replace');
  return [...enables, disable, disable, ...(rollback ? [rollback, rollback, rollback] : [])];
}

/** Once all have come, `event` begins and they go on. */
function meetingOf(count: number, event: () => Promise<void>) {
  const arrived = new Set();
  let begin;
  const begun = new Promise((resolve) => {
    begin = resolve;
  });
  const over = begun.then(event);
  return (lane) => ({
    restarted: () => over,
    meetForRestart() {
      if (arrived.add(lane).size === count) begin();
      return begun;
    },
  });
}
