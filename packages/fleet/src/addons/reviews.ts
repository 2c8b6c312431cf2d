import {
  type Addon,
  type Intent,
  isApprovable,
  type PreparedPlan,
  planAgain,
  planChange,
  recordApproval,
  Superseded,
} from '@davit/addons';
import { type Approval, Consents, DavitError, type PlanRequest } from '@davit/api';
import type { Catalog } from '@davit/catalog';
import type { ClusterSite } from '../clusters/cluster-site.ts';
import type { PlanOrigin } from './command-line.ts';
import { IntentResolver } from './intents.ts';
import { Review } from './review.ts';

const KEPT_REVIEWS = 50;
const KEPT_FOR_MS = 3_600_000;
const RECORDING_TIMEOUT_MS = 60_000;

/** Makes plans for one cluster, holds them while they are read, and approves them. */
export class Reviews {
  readonly #site: ClusterSite;
  readonly #catalog: Catalog;
  readonly #onApproved: (addon: Addon) => void;
  readonly #held = new Map<string, Review>();

  constructor(site: ClusterSite, catalog: Catalog, onApproved: (addon: Addon) => void) {
    this.#site = site;
    this.#catalog = catalog;
    this.#onApproved = onApproved;
  }

  async create(request: PlanRequest): Promise<Review> {
    const { access } = this.#site;
    const intents = await (await IntentResolver.for(access, this.#catalog)).resolve(request);
    return this.createFrom(request, intents, Consents.parse(request));
  }

  /** For a use case that works out its own intents. */
  async createFrom(origin: PlanOrigin, intents: Intent[], consents: Consents): Promise<Review> {
    return this.#hold(origin, await planChange(this.#site.access, intents, consents));
  }

  get(id: string): Review {
    const review = this.#held.get(id);
    if (!review) throw new DavitError('not-found', 'This plan is no longer held. Make it again.');
    return review;
  }

  async revise(id: string, consents: Consents): Promise<Review> {
    const { request, prepared } = this.get(id);
    return this.#hold(request, await planAgain(this.#site.access, { ...prepared, consents }));
  }

  /**
   * Records the plan's operations, if the cluster is still as the plan saw it, and starts them. A plan that is
   * approved `atOnce`, with nobody reading it, is as fresh as a second one would be.
   */
  async approve(id: string, { digest, confirm, atOnce }: Approval & { atOnce?: boolean }): Promise<Addon[]> {
    const { access } = this.#site;
    await this.#site.assertChangeable(confirm);
    const { request, prepared } = this.get(id);
    const [fresh, approvedBy] = await Promise.all([
      atOnce ? prepared : planAgain(access, prepared),
      this.#site.username(),
    ]);
    const outdated = (plan: PreparedPlan) =>
      new DavitError('plan-outdated', 'The cluster has changed since this plan was made. Review the new plan.', {
        plan: this.#hold(request, plan).plan,
      });
    if (fresh.digest !== digest || digest !== prepared.digest) throw outdated(fresh);
    const [blocker] = fresh.addons.flatMap(({ plan }) => plan.blockers);
    if (blocker && !fresh.addons.some(isApprovable)) throw new DavitError('blocked', blocker.message);

    const approved: Addon[] = [];
    const signal = AbortSignal.timeout(RECORDING_TIMEOUT_MS);
    let lastWait = '';
    const onRecorded = (addon: Addon) => {
      approved.push(addon);
      this.#onApproved(addon);
    };
    const onWait = (reason: string) => {
      lastWait = reason;
    };
    try {
      await recordApproval(access, fresh, { approvedBy, signal, onRecorded, onWait });
    } catch (error) {
      if (error instanceof Superseded) throw outdated(await planAgain(access, prepared));
      throw signal.aborted ? new DavitError('cluster-error', `The approval could not be recorded. ${lastWait}`) : error;
    }
    return approved;
  }

  #hold(request: PlanOrigin, prepared: PreparedPlan): Review {
    const review = new Review(request, prepared, this.#site);
    const { id } = review.plan;
    this.#held.set(id, review);
    setTimeout(() => this.#held.delete(id), KEPT_FOR_MS).unref();
    const [oldest] = this.#held.keys();
    if (oldest && this.#held.size > KEPT_REVIEWS) this.#held.delete(oldest);
    return review;
  }
}
