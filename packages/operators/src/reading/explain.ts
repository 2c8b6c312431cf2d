import type { ObjectRef } from '@davit/api';
import { findCause, type Verdict } from '@davit/health';
import { relatedTo } from '@davit/kube';
import { type Reading, readOne, unlessForbidden } from './reading.ts';

/** Looks behind a workload or a pod that is not healthy, for the object at fault. */
export async function explain(reading: Reading, judged: Verdict & { ref: ObjectRef }): Promise<typeof judged> {
  if (judged.health === 'Healthy') return judged;
  const object = await readOne(reading, judged.ref).catch(unlessForbidden);
  const { ref, health, reason } = (object && findCause(object, await relatedTo(reading.reader, object))) ?? judged;
  return { ref, health, reason };
}
