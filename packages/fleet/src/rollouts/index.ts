import type { Fleet } from '../fleet.ts';
import { Lookout } from './lookout.ts';

export { compareAddon } from './comparison.ts';
export { faultOf } from './delivery.ts';
export { exportFleet } from './fleet-export.ts';
export { readFleetFile } from './fleet-file.ts';
export { fleetJsonSchema } from './fleet-format.ts';
export { readMatrix } from './matrix.ts';
export type { Proposal } from './proposal.ts';
export { Rollouts } from './rollouts.ts';
export { checkUpgrade } from './upgrade-check.ts';

export function resumeRollouts(fleet: Fleet): void {
  fleet.services.get(Lookout).start();
}
