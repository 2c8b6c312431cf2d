import type { Surroundings } from './surroundings.ts';

interface Service {
  close?(): void | Promise<void>;
}

/** The use cases of a fleet or of a cluster, each made when first asked for and closed with its owner. */
export class Services<Owner> {
  readonly #owner: Owner;
  readonly #surroundings: Surroundings;
  readonly #made = new Map<unknown, Service>();

  constructor(owner: Owner, surroundings: Surroundings) {
    this.#owner = owner;
    this.#surroundings = surroundings;
  }

  get<T extends object>(kind: new (owner: Owner, surroundings: Surroundings) => T): T {
    const service: object = this.#made.get(kind) ?? new kind(this.#owner, this.#surroundings);
    this.#made.set(kind, service);
    return service as T;
  }

  /** Has `get` answer with a variant of the use case. */
  substitute<T extends object>(
    kind: new (owner: Owner, surroundings: Surroundings) => T,
    make: (owner: Owner, surroundings: Surroundings) => T,
  ): void {
    this.#made.set(kind, make(this.#owner, this.#surroundings));
  }

  async close(): Promise<void> {
    await Promise.all([...this.#made.values()].map(async (service) => service.close?.()));
  }
}
