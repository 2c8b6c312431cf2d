import { randomUUID } from 'node:crypto';
import type { PreparedPlan } from '@davit/addons';
import { DavitError, type Guard, type ObjectDiff, type Plan } from '@davit/api';
import { describe, showPair } from '@davit/manifest';
import type { OutsideStep } from './outside-step.ts';
import { commandFor, type PlanOrigin } from './command-line.ts';

/** A plan that awaits approval. `plan` and `diff` are masked; `prepared` is not. */
export class Review {
  readonly request: PlanOrigin;
  readonly prepared: PreparedPlan;
  readonly plan: Plan;
  readonly outside: OutsideStep[];

  constructor(
    request: PlanOrigin,
    prepared: PreparedPlan,
    cluster: { name: string; guard: Guard },
    outside: OutsideStep[] = [],
    id: string = randomUUID(),
  ) {
    this.outside = outside;
    this.request = request;
    this.prepared = prepared;
    this.plan = {
      id,
      digest: prepared.digest,
      cluster: cluster.name,
      guard: cluster.guard,
      action: request.action === 'keep' ? 'sync' : request.action,
      consents: prepared.consents,
      command: commandFor(
        request,
        { ...prepared, intents: [...prepared.intents, ...outside.map(({ intent }) => intent)] },
        cluster.name,
      ),
      setup: prepared.installation.map((object) => describe(object)),
      addons: [...prepared.addons, ...outside].map(({ plan }) => plan),
      createdAt: new Date().toISOString(),
    };
  }

  diff(addon: string, key: string): ObjectDiff {
    const draft = this.prepared.addons.find(({ plan }) => plan.name === addon)?.draft;
    const planned = draft?.objects.get(key);
    if (!draft || !planned) throw new DavitError('not-found', `The plan has no object ${key} for ${addon}.`);
    return showPair(planned.before, planned.after, draft.masker);
  }
}
