import { WorkQueue } from '@davit/reconciler';
import type { Fleet } from '../fleet.ts';
import { SOURCES } from '../sources/configured.ts';
import type { Surroundings } from '../surroundings.ts';

/** Each replica has its own copies of the sources, and downloads one when any replica has added or refreshed it. */
export class SourceCopies {
  readonly #surroundings: Surroundings;
  readonly #queue: WorkQueue;
  readonly #stopWatching: () => void;
  readonly #copied = new Map<string, string>();

  constructor(_fleet: Fleet, surroundings: Surroundings) {
    this.#surroundings = surroundings;
    this.#queue = new WorkQueue(() => this.#catchUp(), surroundings.onError);
    const notice = () => this.#queue.add('downloading the sources');
    this.#stopWatching = surroundings.store.watch(SOURCES, notice);
    notice();
  }

  close(): void {
    this.#stopWatching();
    void this.#queue.stop();
  }

  async #catchUp(): Promise<void> {
    const { store, catalog, publish } = this.#surroundings;
    const { sources, refreshes } = await store.read(SOURCES);
    const results = await Promise.allSettled(
      sources.map(async (settings) => {
        const state = JSON.stringify([settings, refreshes[settings.name]?.at]);
        if (this.#copied.get(settings.name) === state) return;
        await catalog.open(settings).refresh?.();
        this.#copied.set(settings.name, state);
      }),
    );
    for (const topic of ['sources', 'cluster']) publish({ type: 'changed', topic: [topic] });
    for (const result of results) if (result.status === 'rejected') throw result.reason;
  }
}
