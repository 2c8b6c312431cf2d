import { WorkQueue } from '@davit/reconciler';
import type { Fleet } from '../fleet.ts';
import type { Surroundings } from '../surroundings.ts';
import { holderOf, isOver, needsDriver, ROLLOUT_INDEX, readRollouts, recordOf, viewOf } from './records.ts';
import { Rollouts } from './rollouts.ts';

/** A claim expires with no change to its record. */
const LOOK_AGAIN_MS = 2000;
/** A hundred busy clusters must not make a page read the matrix a hundred times. */
const MATRIX_AFTER_MS = 400;

/** A server's watch over the fleet: it tells pages of changes, and takes up rollouts that nobody drives. */
export class Lookout {
  readonly #fleet: Fleet;
  readonly #surroundings: Surroundings;
  readonly #queue: WorkQueue;
  readonly #watches = new Map<string, () => void>();
  readonly #rollouts: Rollouts;
  #published = '';
  #closed = false;

  constructor(fleet: Fleet, surroundings: Surroundings) {
    this.#fleet = fleet;
    this.#surroundings = surroundings;
    this.#rollouts = fleet.services.get(Rollouts);
    this.#queue = new WorkQueue(
      async (topic) => (topic === 'matrix' ? surroundings.publish({ type: 'changed', topic: [topic] }) : this.#look()),
      surroundings.onError,
    );
  }

  start(): void {
    this.#watches.set('index', this.#fleet.store.watch(ROLLOUT_INDEX, this.#notice));
    const stopListening = this.#fleet.subscribe(({ type }) => {
      if (type !== 'changed' && type !== 'session') this.#queue.add('matrix', MATRIX_AFTER_MS);
    });
    this.#watches.set('matrix', stopListening);
    this.#notice();
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const stop of this.#watches.values()) stop();
    await this.#queue.stop();
  }

  readonly #notice = () => this.#queue.add('rollouts', 0);

  async #look(): Promise<void> {
    const { store, publish, onError } = this.#surroundings;
    const rollouts = await readRollouts(store);
    if (this.#closed) return;
    const contexts = new Set(this.#fleet.clusters.all().map(({ name }) => name));
    for (const rollout of rollouts) {
      const { id, targets } = rollout;
      const isBusy = needsDriver(rollout) || holderOf(rollout) !== undefined;
      if (isBusy) this.#queue.add('rollouts', LOOK_AGAIN_MS);
      if (isOver(rollout) && !isBusy) {
        this.#watches.get(id)?.();
        this.#watches.delete(id);
      } else if (!this.#watches.has(id)) this.#watches.set(id, store.watch(recordOf(id), this.#notice));
      // A rollout from a command with another kubeconfig is not this server's to finish.
      const isKnown = targets.every(({ cluster, state }) => state === 'Skipped' || contexts.has(cluster));
      if (needsDriver(rollout) && !holderOf(rollout) && isKnown)
        this.#rollouts.drive(id).catch((error: unknown) => onError(`driving the rollout ${id}`, error));
    }
    const shown = JSON.stringify(rollouts.map(viewOf));
    if (shown !== this.#published) publish({ type: 'changed', topic: ['rollouts'] });
    this.#published = shown;
  }
}
