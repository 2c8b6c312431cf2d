import type { Fleet } from '../fleet.ts';
import { QueueRunner } from './queue-runner.ts';

export { isAway, isToggle } from './away.ts';
export { drainQueue } from './drain.ts';
export { ToggleQueue } from './toggle-queue.ts';

export function resumeQueue(fleet: Fleet): void {
  fleet.services.get(QueueRunner).start();
}
