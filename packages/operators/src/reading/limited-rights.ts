import { listAt } from '@davit/api';
import type { KindRef, KubeClient, Resource } from '@davit/kube';
import { groupOf } from '@davit/manifest';
import { grants } from './grants.ts';

const REMEMBERED_MS = 60_000;
const MOST_NAMESPACES = 300;

/** Finds what a user without cluster-wide rights can still read. Neither answer can be watched, so both are remembered. */
export class LimitedRights {
  readonly #client: KubeClient;
  #known: { at: number; rules: Promise<(readonly [string, unknown[]])[]> } | undefined;
  #discovery: { at: number; resources: Resource[] } | undefined;

  constructor(client: KubeClient) {
    this.#client = client;
  }

  async discovered(): Promise<Resource[]> {
    if (!this.#discovery || Date.now() - this.#discovery.at > REMEMBERED_MS) {
      this.#discovery = { at: Date.now(), resources: (await this.#client.discovery.all()).resources };
    }
    return this.#discovery.resources;
  }

  /** Where a kind may be listed. */
  async namespacesFor(kind: KindRef): Promise<string[]> {
    const resource = await this.#client.discovery.find(kind);
    if (!resource?.namespaced) return [];
    if (!this.#known || Date.now() - this.#known.at > REMEMBERED_MS)
      this.#known = { at: Date.now(), rules: this.#ask() };
    const mayList = (rules: unknown[]) =>
      [groupOf(kind.apiVersion), '*'].some((group) => grants(rules, group, resource.plural, ['list']));
    // Authorizers other than RBAC may not tell their rules, so the context's own namespace is always tried.
    const { namespace: own = 'default' } = this.#client.context;
    return [...new Set([own, ...(await this.#known.rules).flatMap(([name, rules]) => (mayList(rules) ? [name] : []))])];
  }

  async #ask() {
    const namespaces = await this.#client
      .list({ apiVersion: 'v1', kind: 'Namespace', metadataOnly: true })
      .catch(() => []);
    return Promise.all(
      namespaces.slice(0, MOST_NAMESPACES).map(async ({ metadata: { name } }) => {
        const path = '/apis/authorization.k8s.io/v1/selfsubjectrulesreviews';
        const review = await this.#client.transport
          .json({ method: 'POST', path, body: { spec: { namespace: name } } })
          .catch(() => undefined);
        return [name, listAt(review, 'status', 'resourceRules')] as const;
      }),
    );
  }
}
