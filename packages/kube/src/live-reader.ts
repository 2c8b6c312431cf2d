import type { KubeObject } from '@davit/manifest';
import { queryKey, type SharedWatches, type Subscription } from './shared-watches.ts';
import type { ListSoFar, WatchListener, WatchQuery } from './watch.ts';

/**
 * Reads lists from shared watches and reports when any of them changes. A computation that reads only through it
 * needs no list of what to watch: run it again on each report.
 */
export class LiveReader {
  readonly #watches: SharedWatches;
  readonly #onChange: WatchListener;
  readonly #subscriptions = new Map<string, Subscription>();
  #used = new Set<string>();
  #closed = false;

  constructor(watches: SharedWatches, onChange: WatchListener) {
    this.#watches = watches;
    this.#onChange = onChange;
  }

  async list(query: WatchQuery): Promise<KubeObject[]> {
    return this.#use(query).list();
  }

  async listSoFar(query: WatchQuery): Promise<ListSoFar> {
    return this.#use(query).listSoFar();
  }

  #use(query: WatchQuery): Subscription {
    if (this.#closed) throw new Error('The reader is closed.');
    const key = queryKey(query);
    const subscription = this.#subscriptions.get(key) ?? this.#watches.subscribe(query, this.#onChange);
    this.#subscriptions.set(key, subscription);
    this.#used.add(key);
    return subscription;
  }

  /** Lets go of the lists that were not read since the last call. */
  releaseUnused(): void {
    for (const [key, subscription] of this.#subscriptions) {
      if (this.#used.has(key)) continue;
      subscription.close();
      this.#subscriptions.delete(key);
    }
    this.#used = new Set();
  }

  close(): void {
    this.#closed = true;
    this.#used.clear();
    this.releaseUnused();
  }
}
