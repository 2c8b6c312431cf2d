import { join } from 'node:path';
import { manifestText, sample, scratchFolder } from '@davit/testbed';
import { compare, timed } from '../compare.js';

/** kubectl diff ends with 1 when it finds a difference. */
export async function diffThenApply(stage, ...files) {
  await stage.kubectl(['diff', '--server-side', '--force-conflicts', ...files]).catch(() => {});
  await stage.kubectl(['apply', '--server-side', '--force-conflicts', ...files]);
}

export async function smallObjects(stage) {
  const objects = Array.from({ length: 200 }, (_, index) => sample.configMap(`default/small-${index}`));
  const file = join(
    scratchFolder({ 'small.yaml': manifestText(objects).replaceAll('{"apiVersion"', '# One of many\n{"apiVersion"') }),
    'small.yaml',
  );
  await compare('Plan and apply 200 small objects, cold CLI; `kubectl diff`, then `apply`', 0.5, {
    async peer() {
      const seconds = await timed(() => diffThenApply(stage, '-f', file));
      await stage.kubectl(['delete', '--wait=false', '-f', file]);
      return seconds;
    },
    async davit() {
      const seconds = await timed(() => stage.davit.succeed(['addons', 'enable', file, '--yes', '--no-wait']));
      await stage.disable('small');
      return seconds;
    },
  });
}
