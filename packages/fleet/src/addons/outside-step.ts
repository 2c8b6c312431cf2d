import type { Intent } from '@davit/addons';
import type { AddonPlan, Consents } from '@davit/api';

/** A part of a plan that is another tool's business, so Davit's reconciler has no share in it. */
export interface OutsideStep {
  intent: Intent;
  plan: AddonPlan;
  /** Absent where it is blocked, or there is nothing to do. */
  run?: (consents: Consents) => Promise<void>;
}
