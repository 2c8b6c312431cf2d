import { DavitError, listAt, stringAt } from '@davit/api';
import { assess, findCause } from '@davit/health';
import { KubeError } from '@davit/kube';
import { CRD, describe, groupKindOf, type Hook, type KubeObject, keyOf, type Revision, refOf } from '@davit/manifest';
import { NotYet, retrying } from '@davit/reconciler';
import { hooksFor, isEarlierRun } from '../objects/hooks.ts';
import { byKey, liveObject } from '../objects/lookup.ts';
import { fieldManagerOf, marked } from '../objects/ownership.ts';
import { relatedTo } from '../status/related.ts';
import { propagationFor } from './apply-object.ts';
import { type Job, NeedsReview } from './job.ts';
import type { StatusWriter } from './status-writer.ts';

/** Tells this run of a hook from an earlier one. */
const RUN_ANNOTATION = 'davit.dev/hook-run';

/** Runs the operation's hooks of one moment, one after another, as Helm does. */
export async function runHooks(
  job: Job,
  writer: StatusWriter,
  revision: Revision | undefined,
  moment: 'pre' | 'post',
): Promise<void> {
  const { id: operation, hooks: occasion } = job.addon.operation;
  if (!occasion) return;
  const event = `${moment}-${occasion}` as const;
  const succeeded: Hook[] = [];
  try {
    for (const hook of hooksFor(revision, event)) {
      const name = `${event} ${keyOf(hook.object)}`;
      const earlier = () => writer.addon.status.hooks.filter((run) => run.operation === operation);
      const record = (phase: 'Started' | 'Succeeded') =>
        writer.write('Running', `Running the ${event} hook ${describe(hook.object)}.`, {
          hooks: [...earlier().filter((run) => run.hook !== name), { operation, hook: name, phase }],
          // Listed before it is made, so that a disable removes what its delete policy leaves.
          kept: [...byKey([...writer.addon.status.kept, refOf(hook.object)]).values()],
        });
      if (!earlier().some((run) => run.hook === name && run.phase === 'Succeeded')) {
        await record('Started');
        await runHook(job, hook, `${operation} ${event}`, `The ${event} hook ${describe(hook.object)}`);
        await record('Succeeded');
      }
      succeeded.push(hook);
    }
  } catch (error) {
    // After an abort the operation goes on elsewhere, and later hooks still need these.
    if (error instanceof DavitError) await cleanUp(job, succeeded, 'hook-succeeded');
    throw error;
  }
  await cleanUp(job, succeeded, 'hook-succeeded');
}

async function runHook(job: Job, hook: Hook, run: string, title: string): Promise<void> {
  const {
    cluster: { client },
    addon,
    signal,
  } = job;
  const { object } = hook;
  const step = async () => {
    let live = await liveObject(client, refOf(object));
    if (live?.metadata.annotations?.[RUN_ANNOTATION] !== run) {
      if (live && !isEarlierRun(addon.name, live))
        throw new NeedsReview(`${title} would overwrite someone else's object.`);
      const mustGo =
        groupKindOf(object) !== CRD && (hook.deletePolicies.includes('before-hook-creation') || endsByItself(object));
      if (live && mustGo) {
        await client.delete(refOf(live), { uid: live.metadata.uid, propagationPolicy: propagationFor(live), signal });
        throw new NotYet(`${title} waits for its earlier run to be deleted.`);
      }
      const annotations = { ...object.metadata.annotations, [RUN_ANNOTATION]: run };
      live = await client.apply(marked({ ...object, metadata: { ...object.metadata, annotations } }, addon.name), {
        manager: fieldManagerOf(addon.name),
        signal,
      });
    }
    const ending = endsByItself(live) ? endingOf(live) : 'succeeded';
    if (ending === 'succeeded') return;
    const { reason } = findCause(live, await relatedTo(client, live)) ?? assess(live);
    if (!ending) throw new NotYet(`${title}: ${reason}`);
    await cleanUp(job, [hook], 'hook-failed');
    throw new DavitError('cluster-error', `${title} failed: ${reason}`);
  };
  try {
    await retrying(step, { ...job, briefly: ({ status, message }) => status === 404 || /not found/.test(message) });
  } catch (error) {
    throw error instanceof KubeError ? new DavitError(error.code, `${title} is refused: ${error.message}`) : error;
  }
}

function endsByItself(object: KubeObject): boolean {
  return ['Job.batch', 'Pod'].includes(groupKindOf(object));
}

function endingOf(live: KubeObject): 'succeeded' | 'failed' | undefined {
  const holding = listAt(live, 'status', 'conditions').filter((condition) => stringAt(condition, 'status') === 'True');
  const states = [stringAt(live, 'status', 'phase'), ...holding.map((condition) => stringAt(condition, 'type'))];
  if (states.includes('Complete') || states.includes('Succeeded')) return 'succeeded';
  return states.includes('Failed') ? 'failed' : undefined;
}

async function cleanUp(job: Job, hooks: Hook[], policy: Hook['deletePolicies'][number]): Promise<void> {
  const due = hooks.filter(
    ({ object, deletePolicies }) => deletePolicies.includes(policy) && groupKindOf(object) !== CRD,
  );
  await Promise.all(
    due.map(({ object }) => retrying(() => job.cluster.client.delete(refOf(object), { signal: job.signal }), job)),
  );
}
