import { type Addon, type AddonMonitor, type Intent, isEnabled, latestRevisionOf, progressOf } from '@davit/addons';
import type { AddonInfo, AddonSummary, PlanRequest } from '@davit/api';
import { isMinikube, MINIKUBE_TRAITS, type Profile, profileOf } from '@davit/catalog';
import { hasStatus } from '@davit/kube';
import type { OutsideStep } from '../addons/outside-step.ts';
import type { ClusterSite } from '../clusters/cluster-site.ts';
import { setAddonInProfile } from './edit-profile.ts';
import { handOver, outsidePlan } from './hand-over.ts';
import { lacksContext } from './profile-clusters.ts';

const withoutSource = (reference: string) => reference.replace(/^minikube\//, '');
const needsNode = (name: string) => MINIKUBE_TRAITS[name]?.needsNode !== undefined;

/** How an addon looks that only the profile knows to be enabled. */
export function enabledByMinikube(name: string): Partial<AddonSummary> {
  const handedOver = needsNode(name);
  const reason = handedOver ? 'minikube manages it.' : 'Enabled in the minikube profile.';
  return {
    source: 'minikube',
    enabled: true,
    enabledBy: 'minikube',
    handedOver,
    health: 'Unknown',
    sync: 'Unknown',
    reason,
  };
}

/** Keeps Davit and the `minikube` program in agreement about one cluster. Without a profile, it has little to do. */
export class MinikubeAddons {
  readonly #site: ClusterSite;
  readonly #monitor: AddonMonitor;
  /** Operations that are under way, by addon. An older one must not undo what minikube has done since. */
  readonly #expected = new Map<string, string>();

  constructor(site: ClusterSite, monitor: AddonMonitor) {
    this.#site = site;
    this.#monitor = monitor;
  }

  profile(): Promise<Profile | undefined> {
    return profileOf(this.#site.access.client.context);
  }

  isMinikube(): Promise<boolean> {
    const { client } = this.#site.access;
    return isMinikube({ cluster: { client, context: client.context } });
  }

  async enabledInProfile(): Promise<string[]> {
    return (await this.profile())?.enabled ?? [];
  }

  /** A stopped cluster's records cannot be read, but its profile still says what is enabled. */
  async noneIfStopped(error: unknown): Promise<string[]> {
    if ((hasStatus(error, 0) || lacksContext(this.#site.access.client.context)) && (await this.profile())) return [];
    throw error;
  }

  withReplacements(request: PlanRequest): PlanRequest {
    if (request.action !== 'enable') return request;
    const addons = request.addons.map((choice) => {
      const replacement = MINIKUBE_TRAITS[withoutSource(choice.addon)]?.replacedBy;
      return replacement ? { ...choice, addon: choice.addon.replace(/[^/]+$/, replacement) } : choice;
    });
    return { ...request, addons };
  }

  /** Davit removes only what is its own, so what minikube enabled is adopted before it is disabled. */
  async adoptionBefore(request: PlanRequest): Promise<PlanRequest | undefined> {
    if (request.action !== 'disable') return undefined;
    const names = await this.#notAdopted(request.names.map(withoutSource));
    const inProfile = names.length > 0 ? await this.enabledInProfile() : [];
    // A disable must not install a dependency on its way.
    const isComplete = (name: string) =>
      (MINIKUBE_TRAITS[name]?.requires ?? []).every((other) => inProfile.includes(other));
    const addons = names
      .filter((name) => !needsNode(name) && isComplete(name))
      .map((name) => ({ addon: `minikube/${name}` }));
    return addons.length > 0 ? { action: 'enable', addons, adopt: true, force: true } : undefined;
  }

  /** The intents that Davit's reconciler cannot carry out. */
  async stepsFor(intents: Intent[]): Promise<OutsideStep[]> {
    const disabled = intents.filter(({ action }) => action === 'disable').map(({ name }) => name);
    const [profile, foreign] = await Promise.all([this.profile(), this.#notAdopted(disabled)]);
    return intents.flatMap((intent) => {
      const name = foreign.includes(intent.name) ? intent.name : nameInMinikube(intent.revision?.info);
      if (name && needsNode(name)) return [handOver(intent, name, profile)];
      if (!name || intent.revision) return [];
      const message = `minikube enabled ${name}, and Davit removes only what is its own. Adopt it first: davit addons enable minikube/${name} --adopt`;
      return [{ intent, plan: outsidePlan(intent, { blockers: [{ message }] }) }];
    });
  }

  expect({ name, operation }: Addon): void {
    this.#expected.set(name, operation.id);
  }

  /** For a server, which writes back once for each operation that it sees through. */
  async notice(name: string): Promise<void> {
    const addon = await this.#monitor.addon(name);
    if (!addon) return;
    const { phase } = progressOf(addon);
    if (phase === 'Running') this.expect(addon);
    if (phase !== 'Succeeded' || this.#expected.get(name) !== addon.operation.id) return;
    await this.writeBack(name);
    this.#expected.delete(name);
  }

  /** Makes `minikube addons list` agree with an operation that has succeeded. */
  async writeBack(name: string): Promise<void> {
    const profile = this.#site.writable ? await this.profile() : undefined;
    const addon = profile && (await this.#monitor.addon(name));
    if (!profile || !addon) return;
    const revision = await this.#site.access.own.revisions.find(name, latestRevisionOf(addon));
    if (nameInMinikube(revision?.info) !== name) return;
    const enabled = isEnabled(addon);
    if (profile.enabled.includes(name) !== enabled) await setAddonInProfile(profile.name, name, enabled);
  }

  async #notAdopted(names: string[]): Promise<string[]> {
    const inProfile = names.length > 0 ? await this.enabledInProfile() : [];
    const candidates = names.filter((name) => inProfile.includes(name) && Object.hasOwn(MINIKUBE_TRAITS, name));
    const records = candidates.length > 0 ? await this.#site.access.records.list() : [];
    return candidates.filter((name) => !records.some((addon) => addon.name === name && isEnabled(addon)));
  }
}

function nameInMinikube(info: AddonInfo | undefined): string | undefined {
  return info?.source === 'minikube' ? withoutSource(info.reference) : undefined;
}
