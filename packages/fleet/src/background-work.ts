import type { Fleet } from './fleet.ts';
import { resumeOperators } from './operators/index.ts';
import { resumeQueue } from './queue/index.ts';
import { resumeRollouts } from './rollouts/index.ts';

/** What a server goes on with unasked, because someone has approved it before. */
export function resumeBackgroundWork(fleet: Fleet): void {
  for (const resume of [resumeQueue, resumeOperators, resumeRollouts]) resume(fleet);
}
