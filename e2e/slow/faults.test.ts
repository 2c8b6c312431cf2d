import { startTestCluster } from '@davit/testbed';
import { expect, onTestFinished, test } from 'vitest';
import { runCampaign } from '../faults/campaign.ts';

const seed = process.env.DAVIT_SEED ?? '1';
const onRun = (line) => process.stdout.write(`${line}\n`);

test('200 changes converge through faults', { timeout: 3_600_000 }, async () => {
  const cluster = await startTestCluster();
  onTestFinished(cluster.stop);
  const { tally, failures } = await runCampaign(cluster, { seed, lanes: 10, runs: 18, restarts: 2, onRun });
  for (const what of Object.keys(tally).sort()) onRun(`${String(tally[what]).padStart(5)}  ${what}`);
  expect(failures).toEqual([]);
  expect(tally['runs passed']).toBe(200);
});
