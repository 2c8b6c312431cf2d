import { startTestCluster } from '@davit/testbed';
import { expect, onTestFinished, test } from 'vitest';
import { runCampaign } from '../faults/campaign.ts';

test('changes converge through every kind of fault', { timeout: 600_000 }, async () => {
  const cluster = await startTestCluster();
  onTestFinished(cluster.stop);
  const { tally, failures } = await runCampaign(cluster, { seed: 'short', lanes: 4, runs: 3, restarts: 1 });
  expect(failures).toEqual([]);
  expect(tally['runs passed']).toBe(16);
});
