import type { ServerEvent, TeamUser } from '@davit/api';
import type { Fleet } from '../fleet.ts';

const IDLE_MS = 300_000;

interface Opened {
  fleet: Fleet;
  loaded: Promise<void>;
  uses: number;
  idle?: NodeJS.Timeout;
}

export interface FleetInUse {
  fleet: Fleet;
  release(this: void): void;
}

/** A fleet for each user, shared by all their tabs and closed when they have gone. */
export class UserFleets {
  readonly #create: (user: TeamUser) => Fleet;
  readonly #onError: (doing: string, error: unknown) => void;
  readonly #opened = new Map<string, Opened>();

  constructor(create: (user: TeamUser) => Fleet, onError: (doing: string, error: unknown) => void) {
    this.#create = create;
    this.#onError = onError;
  }

  get size(): number {
    return this.#opened.size;
  }

  async use(user: TeamUser): Promise<FleetInUse> {
    const key = JSON.stringify([user.name, user.groups.toSorted()]);
    const opened = this.#opened.get(key) ?? this.#open(user);
    this.#opened.set(key, opened);
    opened.uses++;
    clearTimeout(opened.idle);
    const close = () => {
      if (this.#opened.get(key) === opened) this.#opened.delete(key);
      opened.fleet.close().catch((error: unknown) => this.#onError(`closing the fleet of ${user.name}`, error));
    };
    await opened.loaded.catch((error: unknown) => {
      close();
      throw error;
    });
    const release = () => {
      if (--opened.uses === 0) opened.idle = setTimeout(close, IDLE_MS).unref();
    };
    return { fleet: opened.fleet, release };
  }

  tell(event: ServerEvent): void {
    for (const { fleet } of this.#opened.values()) fleet.publish(event);
  }

  async close(): Promise<void> {
    const all = [...this.#opened.values()];
    this.#opened.clear();
    for (const { idle } of all) clearTimeout(idle);
    await Promise.all(all.map(({ fleet }) => fleet.close()));
  }

  #open(user: TeamUser): Opened {
    const fleet = this.#create(user);
    return { fleet, loaded: fleet.loadClusters(), uses: 0 };
  }
}
