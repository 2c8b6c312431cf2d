import { isAbsolute, resolve } from 'node:path';
import { DavitError } from '@davit/api';
import { readChannel } from '@davit/catalog';
import { z } from 'zod';
import type { Fleet } from '../fleet.ts';
import type { StoredRecord } from '../store/store.ts';
import type { Surroundings } from '../surroundings.ts';

const Configured = z.array(z.object({ name: z.string(), location: z.string() }));
type Configured = z.infer<typeof Configured>;

const CHANNELS: StoredRecord<Configured> = { name: 'channels', format: 1, schema: Configured, initial: [] };

export function configuredChannels({ store }: Surroundings): Promise<Configured> {
  return store.read(CHANNELS);
}

/** The channels that users have added, for every cluster. */
export class ChannelSources {
  readonly #surroundings: Surroundings;

  constructor(_fleet: Fleet, surroundings: Surroundings) {
    this.#surroundings = surroundings;
  }

  /** Adds a channel that can be read, or moves the one of this name. */
  async put(name: string, given: string): Promise<void> {
    this.#assertWritable();
    const location = given.includes('://') || isAbsolute(given) ? given : resolve(given);
    await readChannel(location);
    await this.#surroundings.store.update(CHANNELS, (all) => [
      ...all.filter((other) => other.name !== name),
      { name, location },
    ]);
  }

  /** What was installed from it stays. */
  async remove(name: string): Promise<void> {
    this.#assertWritable();
    await this.#surroundings.store.update(CHANNELS, (all) => all.filter((other) => other.name !== name));
  }

  #assertWritable(): void {
    if (this.#surroundings.readOnly) throw new DavitError('read-only', 'This server was started read-only.');
  }
}
