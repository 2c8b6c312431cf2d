import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Addon, type ClusterAccess, type Intent, isEnabled, latestRevisionOf, progressOf } from '@davit/addons';
import { type AddonChoice, type AddonInfo, DavitError, type PlanRequest } from '@davit/api';
import type { Catalog, LoadedAddon } from '@davit/catalog';
import type { Revision } from '@davit/manifest';
import { revisionOf } from './rendering.ts';
import { settingsFor } from './settings.ts';

type EnableRequest = Extract<PlanRequest, { action: 'enable' }>;

/** Turns a request into the revision that each addon is to have, dependencies included. */
export class IntentResolver {
  readonly #cluster: ClusterAccess;
  readonly #catalog: Catalog;
  readonly #records: Addon[];
  readonly #kubernetesVersion: string;

  private constructor(cluster: ClusterAccess, catalog: Catalog, records: Addon[], kubernetesVersion: string) {
    this.#cluster = cluster;
    this.#catalog = catalog;
    this.#records = records;
    this.#kubernetesVersion = kubernetesVersion;
  }

  static async for(cluster: ClusterAccess, catalog: Catalog): Promise<IntentResolver> {
    const [records, version] = await Promise.all([cluster.records.list(), cluster.client.serverVersion()]);
    return new IntentResolver(cluster, catalog, records, version);
  }

  async resolve(request: PlanRequest): Promise<Intent[]> {
    if (request.action === 'enable') return this.#enable(request);
    if (request.action === 'rollback') return [await this.#rollback(request.name, request.to)];
    const { action } = request;
    const names = new Set(await Promise.all(request.names.map((name) => this.#knownName(name))));
    return Promise.all([...names].map(async (name) => (action === 'sync' ? this.#sync(name) : { action, name })));
  }

  /** What enabling the addon with these settings would apply. */
  async render(choice: AddonChoice, resetValues = false): Promise<Revision> {
    const addon = await this.#load(choice);
    const stored = await this.#stored(addon.info.name);
    return revisionOf(
      addon,
      settingsFor(choice, addon.info, stored?.settings, resetValues),
      this.#kubernetesVersion,
      stored,
    );
  }

  async #enable({ addons, defaults, resetValues }: EnableRequest): Promise<Intent[]> {
    if (addons.length === 0 && !defaults)
      throw new DavitError('invalid-input', 'Name an addon to enable, or ask for the default ones.');
    const intents = new Map<string, Extract<Intent, { revision: Revision }>>();
    const add = (revision: Revision, requiredBy: string[] = []) =>
      intents.set(revision.info.name, { action: 'enable', name: revision.info.name, revision, requiredBy });
    for (const revision of await Promise.all(addons.map((choice) => this.render(choice, resetValues)))) {
      const twin = intents.get(revision.info.name)?.revision;
      if (twin && twin.info.reference !== revision.info.reference) {
        throw new DavitError(
          'invalid-input',
          `${twin.info.reference} and ${revision.info.reference} are both named ${twin.info.name}.`,
        );
      }
      add(revision);
    }
    for (const { info } of defaults ? await this.#catalog.list() : []) {
      if (info.enabledByDefault && !intents.has(info.name) && !this.#enabled(info.name))
        add(await this.render({ addon: info.reference }));
    }
    // A Map's iterator also visits what is added on the way.
    for (const { name, revision } of intents.values()) {
      for (const needed of revision.info.requires) {
        const record = this.#enabled(needed);
        const joined = intents.get(needed)?.requiredBy;
        if (joined?.length) joined.push(name);
        if (joined || (record && record.operation.revision && progressOf(record).phase === 'Succeeded')) continue;
        const dependency = await this.#dependency(needed, revision.info);
        if (dependency) add(dependency, [name]);
      }
    }
    return [...intents.values()];
  }

  /** A folder's dependency may be the folder beside it. One that is nowhere is left for the plan to refuse. */
  async #dependency(name: string, dependent: AddonInfo): Promise<Revision | undefined> {
    const sibling = dependent.source === 'path' ? join(dirname(dependent.reference), name) : undefined;
    try {
      return await this.render({ addon: sibling && existsSync(sibling) ? sibling : name, name });
    } catch (error) {
      if (error instanceof DavitError && error.code === 'not-found') return undefined;
      throw error;
    }
  }

  async #load({ addon: reference, name }: AddonChoice): Promise<LoadedAddon> {
    // The name of an addon that is installed means the source that it came from.
    const stored = await this.#stored(reference);
    const listed =
      stored && !this.#enabled(reference) && (await this.#catalog.list()).some(({ info }) => info.name === reference);
    if (stored && !listed) {
      if (stored.info.source !== 'stdin') return this.#catalog.load(stored.info.reference, { name: name ?? reference });
      throw new DavitError(
        'invalid-input',
        `${reference} came from standard input. Give its manifests again, or sync it.`,
      );
    }
    const addon = await this.#catalog.load(reference, { name });
    // One that was installed under a former name is upgraded in place.
    const former =
      name ?? (this.#enabled(addon.info.name) ? undefined : addon.info.formerNames.find((old) => this.#enabled(old)));
    return former && former !== addon.info.name ? this.#catalog.load(reference, { name: former }) : addon;
  }

  /** Accepts all that `enable` does, so that the same word switches an addon on and off. */
  async #knownName(reference: string): Promise<string> {
    if (this.#records.some(({ name }) => name === reference)) return reference;
    return (await this.#load({ addon: reference })).info.name;
  }

  async #sync(name: string): Promise<Intent> {
    const digest = this.#enabled(name)?.operation.revision;
    if (!digest) throw new DavitError('blocked', `${name} is not enabled, so there is nothing to sync.`);
    return { action: 'sync', name, revision: await this.#cluster.revisions.load(name, digest), requiredBy: [] };
  }

  async #rollback(reference: string, to: number | undefined): Promise<Intent> {
    const name = await this.#knownName(reference);
    const record = this.#records.find((addon) => addon.name === name);
    const history = (record?.status.history ?? []).filter(({ revision }) => revision);
    const entry = history.findLast(({ number, phase, revision }) =>
      to === undefined ? phase === 'Succeeded' && revision !== record?.operation.revision : number === to,
    );
    if (!entry?.revision) {
      const known = history.length > 0 ? ` It has ${history.map(({ number }) => number).join(', ')}.` : '';
      throw to === undefined
        ? new DavitError('blocked', `${name} has no earlier revision.`)
        : new DavitError('not-found', `${name} has no revision ${to}.${known}`);
    }
    return {
      action: 'rollback',
      name,
      revision: await this.#cluster.revisions.load(name, entry.revision),
      requiredBy: [],
    };
  }

  #enabled(name: string): Addon | undefined {
    return this.#records.find((addon) => addon.name === name && isEnabled(addon));
  }

  async #stored(name: string): Promise<Revision | undefined> {
    const record = this.#records.find((addon) => addon.name === name);
    return record && this.#cluster.revisions.find(name, latestRevisionOf(record));
  }
}
