import { fitToCluster, type Intent } from '@davit/addons';
import { type Consents, DavitError, messageOf } from '@davit/api';
import {
  addonNameOf,
  type Channel,
  type ChannelRecord,
  type Entry,
  entryAddon,
  isPkiMissing,
  orphanRemover,
} from '@davit/catalog';
import { IntentResolver } from '../addons/intents.ts';
import type { Review } from '../addons/review.ts';
import type { ManagedCluster } from '../clusters/managed-cluster.ts';
import type { Surroundings } from '../surroundings.ts';
import { orphansOf } from './orphans.ts';
import { readInstalled, type Standing, standingsOf } from './standing.ts';

export interface ChannelUpdate {
  /** Sorted by name. */
  due: Standing[];
  orphans: ChannelRecord[];
  warnings: string[];
  /** Addons whose manifest cannot be planned. The others go on. */
  failures: { name: string; message: string }[];
  /** Absent where nothing is left to plan. */
  review?: Review;
}

/** Plans what a channel would change in one cluster. */
export class ChannelUpdates {
  readonly #cluster: ManagedCluster;
  readonly #surroundings: Surroundings;

  constructor(cluster: ManagedCluster, surroundings: Surroundings) {
    this.#cluster = cluster;
    this.#surroundings = surroundings;
  }

  /** Plans the due addons or, whether due or not, the named ones. */
  async plan(channel: Channel, consents: Consents, names?: string[]): Promise<ChannelUpdate> {
    const { access } = this.#cluster;
    const installed = await readInstalled(access);
    const [standings, orphans] = await Promise.all([
      standingsOf(access, channel, installed),
      orphansOf(access, channel, installed),
    ]);
    const unknown = names?.find((name) => !standings.some((standing) => standing.name === name && standing.chosen));
    if (unknown !== undefined)
      throw new DavitError('not-found', `${channel.location} has no entry ${unknown} for this cluster.`);

    const due = standings
      .filter(({ name, isDue, isPkiDue }) => names?.includes(name) ?? (isDue || isPkiDue))
      .sort((a, b) => (a.name < b.name ? -1 : 1));
    const faults = standings.flatMap(({ name, chosen, losers }) =>
      losers
        .filter(({ isFault }, index) => isFault || (!chosen && index === 0))
        .map(({ reason }) => `An entry of ${name} is passed over. ${reason}`),
    );
    const update = { due, orphans, warnings: [...(due.length > 0 ? installed.warnings : []), ...faults] };
    if (due.length === 0) return { ...update, failures: [] };

    const { intents, failures } = await this.#intents(
      channel,
      due.flatMap(({ chosen }) => chosen ?? []),
    );
    const words = [
      'channels',
      'apply',
      'channel',
      channel.location,
      ...(names ?? []).flatMap((name) => ['--addon', name]),
    ];
    const review =
      intents.length > 0
        ? await this.#cluster.addons.reviews.createFrom({ action: 'enable', words }, intents, consents)
        : undefined;
    return { ...update, failures, review };
  }

  /** For an addon that only kOps knows, this plans its objects' deletion, and the next call its record's. */
  async planRemoval(name: string, consents: Consents): Promise<Review> {
    const { access, addons } = this.#cluster;
    const installed = await readInstalled(access);
    const record = installed.records.find((each) => each.name === name);
    if (!record) throw new DavitError('not-found', `${this.#cluster.name} has no addon ${name} from a channel.`);
    const resolver = await IntentResolver.for(access, this.#surroundings.catalog);
    const intent: Intent = installed.addons.has(addonNameOf(name))
      ? { action: 'disable', name: addonNameOf(name) }
      : await resolver.enabling(orphanRemover(record));
    return addons.reviews.createFrom({ action: 'disable', words: ['channels', 'remove', name] }, [intent], consents);
  }

  /** Why an addon that was applied still lacks its CA or Issuer, if it does. */
  async pkiFault(due: Standing[], addon: string): Promise<string | undefined> {
    const wanting = due.find(({ name, isPkiDue }) => isPkiDue && addonNameOf(name) === addon);
    if (!wanting || !(await isPkiMissing(this.#cluster.access.client, wanting.name))) return undefined;
    return 'It is applied, but its Issuer cannot be made without cert-manager. Install that, and apply the channel again.';
  }

  async #intents(channel: Channel, entries: Entry[]): Promise<Pick<ChannelUpdate, 'failures'> & { intents: Intent[] }> {
    const { access } = this.#cluster;
    const resolver = await IntentResolver.for(access, this.#surroundings.catalog);
    const results = await Promise.allSettled(
      entries.map(async (entry) => {
        const intent = await resolver.enabling(entryAddon(channel, entry));
        // What is refused here would otherwise end the whole plan.
        await fitToCluster(access.client, intent.revision, []);
        return intent;
      }),
    );
    return {
      intents: results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : [])),
      failures: results.flatMap((result, index) =>
        result.status === 'rejected' ? [{ name: entries[index]?.name ?? '', message: messageOf(result.reason) }] : [],
      ),
    };
  }
}
