import type { Subscription } from '@davit/kube';
import type { ClusterAccess } from '../cluster-access.ts';
import { ADDON_KIND, type Addon, parseAddon } from '../records/addon-resource.ts';
import { AddonObserver, type AddonState } from './observer.ts';

interface Tracked {
  observer: AddonObserver;
  latest: Promise<AddonState | undefined>;
  outdated: boolean;
}

/** The live state of a cluster's addons. It works out a state only when asked, and says when to ask again. */
export class AddonMonitor {
  readonly #cluster: ClusterAccess;
  readonly #onChange: (name: string) => void;
  readonly #tracked = new Map<string, Tracked>();
  #subscription: Subscription | undefined;
  #closed = false;

  constructor(cluster: ClusterAccess, onChange: (name: string) => void) {
    this.#cluster = cluster;
    this.#onChange = onChange;
  }

  async names(): Promise<string[]> {
    return (await this.#list()).map(({ metadata }) => metadata.name);
  }

  async addon(name: string): Promise<Addon | undefined> {
    const object = (await this.#list()).find(({ metadata }) => metadata.name === name);
    return object && parseAddon(object);
  }

  /** Undefined where the cluster has no record of the addon. */
  async state(name: string): Promise<AddonState | undefined> {
    if (!(await this.names()).includes(name)) {
      this.#tracked.get(name)?.observer.close();
      this.#tracked.delete(name);
      return undefined;
    }
    const tracked = this.#tracked.get(name) ?? this.#track(name);
    if (tracked.outdated) {
      tracked.outdated = false;
      const observe = async () => {
        const addon = await this.addon(name);
        return addon && tracked.observer.observe(addon);
      };
      tracked.latest = tracked.latest.then(observe, observe);
      tracked.latest.catch(() => {
        tracked.outdated = true;
      });
    }
    return tracked.latest;
  }

  close(): void {
    this.#closed = true;
    this.#subscription?.close();
    for (const { observer } of this.#tracked.values()) observer.close();
  }

  async #list() {
    if (this.#closed) throw new Error('The monitor is closed.');
    this.#subscription ??= this.#cluster.watches.subscribe(ADDON_KIND, (object) => {
      if (object) this.#changed(object.metadata.name);
      else void this.#allChanged();
    });
    return this.#subscription.list();
  }

  #track(name: string): Tracked {
    const observer = new AddonObserver(this.#cluster, () => this.#changed(name));
    const tracked = { observer, latest: Promise.resolve(undefined), outdated: true };
    this.#tracked.set(name, tracked);
    return tracked;
  }

  #changed(name: string): void {
    const tracked = this.#tracked.get(name);
    if (tracked) tracked.outdated = true;
    this.#onChange(name);
  }

  async #allChanged(): Promise<void> {
    const listed = await this.names().catch(() => []);
    for (const name of new Set([...this.#tracked.keys(), ...listed])) this.#changed(name);
  }
}
