import {
  AddonController,
  AddonMonitor,
  type AddonState,
  activityOf,
  assertMaySetRepair,
  endpointsOf,
  isEnabled,
  logOf,
} from '@davit/addons';
import {
  type AddonActivity,
  type AddonDetail,
  type AddonSummary,
  type Cluster,
  DavitError,
  type LogRequest,
} from '@davit/api';
import { hasStatus } from '@davit/kube';
import { WorkQueue } from '@davit/reconciler';
import type { ClusterSite } from '../clusters/cluster-site.ts';
import { MinikubeAddons } from '../minikube/minikube-addons.ts';
import { dropSuperseded } from '../queue/entries.ts';
import type { Surroundings } from '../surroundings.ts';
import { auditApproval } from '../team/audit-approval.ts';
import { StoredPlans } from '../team/stored-plans.ts';
import { AddonListing } from './listing.ts';
import { Manifests } from './manifests.ts';
import { Reviews } from './reviews.ts';
import { availableDetail, availableSummary, historyOf } from './summaries.ts';

const PUBLISH_AFTER_MS = 50;

/** The addons of one cluster: those that it has, and those that it could have. */
export class ClusterAddons {
  readonly monitor: AddonMonitor;
  readonly controller: AddonController;
  readonly reviews: Reviews;
  readonly manifests: Manifests;
  readonly minikube: MinikubeAddons;
  readonly #listing: AddonListing;
  readonly #site: ClusterSite;
  readonly #surroundings: Surroundings;
  readonly #onCounts: () => void;
  readonly #listeners = new Set<(name: string) => void>();
  readonly #publishing: WorkQueue;
  #published: Map<string, AddonSummary> | undefined;

  constructor(site: ClusterSite, surroundings: Surroundings, onCounts: () => void) {
    this.#site = site;
    this.#surroundings = surroundings;
    this.#onCounts = onCounts;
    const approvedHere = new Set<string>();
    const onError = (name: string, error: unknown) => this.#report(name, error);
    const { team } = surroundings;
    const onChange = (name: string) => {
      this.controller.notice(name);
      this.#announce(name);
    };
    this.monitor = new AddonMonitor(site.access, onChange, { asApprover: team !== undefined });
    this.controller = new AddonController(site.access, this.monitor, {
      looksAfter: (name) =>
        site.writable && (team ? team.looksAfter(site.name) : surroundings.resident || approvedHere.has(name)),
      onlyAsApprover: team !== undefined,
      onNote: (name) => this.#announce(name),
      onError,
    });
    this.minikube = new MinikubeAddons(site, this.monitor);
    this.reviews = new Reviews(site, {
      catalog: surroundings.catalog,
      stored: team?.user && new StoredPlans(surroundings.store, { owner: team.user.name, cluster: site.name }),
      minikube: this.minikube,
      onRecorded: (addon) => {
        if (team) return void auditApproval(site, surroundings, addon);
        approvedHere.add(addon.name);
        this.minikube.expect(addon);
        this.controller.start(addon);
      },
      onApproved: (plan) => dropSuperseded(surroundings.store, plan),
    });
    this.#listing = new AddonListing(site, surroundings, this);
    this.manifests = new Manifests(site.access, this.monitor, surroundings.catalog);
    this.#publishing = new WorkQueue((name) => this.#publish(name), onError);
  }

  get counts(): Cluster['addons'] {
    if (!this.#published) return undefined;
    const enabled = [...this.#published.values()].filter((addon) => addon.enabled);
    const count = (test: (addon: AddonSummary) => boolean) => enabled.filter(test).length;
    return {
      enabled: enabled.length,
      healthy: count(({ health }) => health === 'Healthy'),
      failing: count(({ health }) => health === 'Degraded' || health === 'Missing'),
      drifted: count(({ sync }) => sync === 'Drifted'),
    };
  }

  list(): Promise<AddonSummary[]> {
    return this.#listing.all();
  }

  async summary(name: string): Promise<AddonSummary | undefined> {
    return (await this.#listing.entry(name))?.summary;
  }

  async detail(name: string): Promise<AddonDetail> {
    const entry = await this.#listing.entry(name);
    if (!entry) {
      // A former name or `source/name`, unless the catalogue says why it is neither.
      const { info } = await this.#surroundings.catalog.load(name);
      const namesake = (await this.#listing.entry(info.name))?.summary;
      const isIt = namesake && (namesake.enabled || namesake.source === info.source);
      return isIt ? this.detail(info.name) : availableDetail(availableSummary(info), info);
    }
    const { state, summary } = entry;
    // A chart's values are known only once it is downloaded. If that fails, planning says why.
    const isKnown = summary.enabled || entry.info.valuesSchema !== undefined;
    const { info } = isKnown
      ? entry
      : await this.#surroundings.catalog.load(entry.info.reference, { name }).catch(() => entry);
    if (!state) return availableDetail(summary, info);
    const { addon, revision, masker, cause, objects } = state;
    const others = await Promise.all((await this.monitor.names()).map((other) => this.monitor.addon(other)));
    return {
      ...summary,
      info,
      settings: masker.settings(revision?.settings ?? {}),
      repair: addon.repair,
      cause,
      objects,
      history: historyOf(addon),
      requiredBy: others.flatMap((other) =>
        other && isEnabled(other) && other.operation.requires.includes(name) ? [other.name] : [],
      ),
      endpoints: endpointsOf(state, this.#site.name),
    };
  }

  async activity(name: string): Promise<AddonActivity> {
    return activityOf(this.#site.access.client, await this.#enabledState(name));
  }

  async log(name: string, request: LogRequest): Promise<string> {
    return logOf(this.#site.access.client, await this.#enabledState(name), request);
  }

  async setRepair(name: string, repair: boolean, confirm: string | undefined): Promise<void> {
    await this.#site.assertChangeable(confirm);
    await this.#enabledState(name);
    await assertMaySetRepair(this.#site.access, name, repair);
    await this.#site.access.records.setRepair(name, repair);
  }

  /** Tells the listener each addon's name when its summary may have changed, until the result is called. */
  listen(listener: (name: string) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Starts the watch that everything else in a server follows from. */
  watchAll(): void {
    this.monitor.names().then(
      () => {
        this.#published ??= new Map();
        this.#onCounts();
      },
      // The watch keeps trying by itself, and whoever opens the cluster is told why it fails.
      () => {},
    );
  }

  /** For when the cluster has become writable, or has ceased to be. */
  reconsider(): void {
    for (const name of this.#published?.keys() ?? []) this.controller.notice(name);
  }

  async close(): Promise<void> {
    void this.#publishing.stop();
    await this.controller.stop();
    this.monitor.close();
  }

  #announce(name: string): void {
    for (const listener of this.#listeners) listener(name);
    if (this.#surroundings.resident) this.#publishing.add(name, PUBLISH_AFTER_MS);
  }

  async #publish(name: string): Promise<void> {
    const cluster = this.#site.name;
    const addon = await this.summary(name);
    this.#published ??= new Map();
    if (addon) this.#published.set(name, addon);
    else this.#published.delete(name);
    this.#surroundings.publish(addon ? { type: 'addon', cluster, addon } : { type: 'addon-gone', cluster, name });
    this.#onCounts();
    await this.minikube.notice(name);
  }

  #report(name: string, error: unknown): void {
    if (!this.#surroundings.resident) return;
    if (hasStatus(error, 0)) void this.#site.check();
    else this.#surroundings.onError(`looking after ${name} on ${this.#site.name}`, error);
  }

  async #enabledState(name: string): Promise<AddonState> {
    const state = await this.monitor.state(name);
    if (!state || !isEnabled(state.addon))
      throw new DavitError('not-found', `${name} is not enabled on ${this.#site.name}.`);
    return state;
  }
}
