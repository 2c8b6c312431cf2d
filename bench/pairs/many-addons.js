import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseDocuments } from '@davit/manifest';
import { corpusPath } from '@davit/testbed';
import { compare, timed } from '../compare.js';
import { onFreshCluster } from '../stage.js';
import { diffThenApply } from './small-objects.js';

const MOST_PASSES = 10;

/** The channel takes a cluster over, so each run has its own. */
export async function manyAddons() {
  const channel = corpusPath('kops', 'channels', 'many-addons', 'bootstrap-channel.yaml');
  if (!channel) return;
  const [{ spec }] = parseDocuments(readFileSync(channel, 'utf8'), channel);
  const files = spec.addons.flatMap(({ manifest }) => ['-f', join(dirname(channel), manifest)]);

  async function untilApplied(stage, pass = 1) {
    await diffThenApply(stage, ...files).catch((error) =>
      pass < MOST_PASSES ? untilApplied(stage, pass + 1) : Promise.reject(error),
    );
  }
  await compare('Plan and apply the `many-addons` channel; the same, repeated until all is applied', 0.5, {
    peer: () => onFreshCluster((stage) => timed(() => untilApplied(stage))),
    davit: () =>
      onFreshCluster((stage) =>
        timed(() => stage.davit.succeed(['channels', 'apply', 'channel', `file://${channel}`, '--yes'])),
      ),
  });
}
