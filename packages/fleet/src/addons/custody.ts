import type { Addon, Intent } from '@davit/addons';
import type { Consents } from '@davit/api';
import type { PlanOrigin } from './command-line.ts';
import type { Review } from './review.ts';

/** How this process shares the work on one cluster's addons with others. */
export interface Custody {
  /** Whether it keeps the addon's status, finishes its abandoned operation and repairs it. */
  looksAfter(addon: string): boolean;
  /** It has no rights of its own, and reads and writes an addon's objects as whoever approved them. */
  asApprover: boolean;
  /** Told of each operation that is approved here. True if this process is to start it at once. */
  takesOn(addon: Addon): boolean;
  /** Where other processes find its plans. */
  sharedPlans?: SharedPlans;
}

export interface SharedPlans {
  save(review: Review, keptForMs: number): Promise<void>;
  find(id: string): Promise<{ request: PlanOrigin; intents: Intent[]; consents: Consents } | undefined>;
}

/** One person's Davit. A server looks after every addon, and a command only after those that it approved. */
export function ownCustody(resident: boolean): Custody {
  const approvedHere = new Set<string>();
  return {
    looksAfter: (addon) => resident || approvedHere.has(addon),
    asApprover: false,
    takesOn({ name }) {
      approvedHere.add(name);
      return true;
    },
  };
}
