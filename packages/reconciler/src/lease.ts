import { setTimeout as sleep } from 'node:timers/promises';
import { numberAt, type ObjectRef, stringAt } from '@davit/api';
import { hasStatus, type KubeClient } from '@davit/kube';
import type { KubeObject } from '@davit/manifest';
import { isKnownDead, newHolderIdentity } from './holder.ts';
import { NotYet, type RetryOptions, retrying } from './retry.ts';

const DURATION_S = 15;
const RENEW_EVERY_MS = 3000;
/** Shorter than the duration, so that a holder stops writing before anyone else may start. */
const GIVE_UP_AFTER_MS = 10_000;
/** Clocks differ, so another holder's timestamp counts only when it is this old. */
const CLOCK_SKEW_MS = 300_000;
const RELEASE_TIMEOUT_MS = 2000;

export class LeaseLost extends Error {}

/** A lock that outlives no holder for long. It exists only while someone works. */
export class Lease {
  readonly #client: KubeClient;
  readonly #ref: ObjectRef;
  readonly #identity = newHolderIdentity();
  #sighting: { version: string | undefined; at: number } | undefined;

  constructor(client: KubeClient, namespace: string, name: string) {
    this.#client = client;
    this.#ref = { apiVersion: 'coordination.k8s.io/v1', kind: 'Lease', namespace, name };
  }

  /** Waits for the Lease, runs `work`, and releases it. The signal given to `work` aborts if the Lease is lost. */
  async hold<T>(work: (signal: AbortSignal) => Promise<T>, options: RetryOptions): Promise<T> {
    let held = await retrying(() => this.#acquire(), options);
    const ended = new AbortController();
    const lose = () => ended.abort(new LeaseLost(`The Lease ${this.#ref.name} could not be renewed.`));
    const deadline = setTimeout(lose, GIVE_UP_AFTER_MS);
    const renew = async () => {
      for (;;) {
        await sleep(RENEW_EVERY_MS, undefined, { signal: ended.signal });
        const change = [
          { op: 'test', path: '/spec/holderIdentity', value: this.#identity },
          { op: 'replace', path: '/spec/renewTime', value: microTime() },
        ];
        const { signal } = ended;
        held = await retrying(() => this.#client.patch(this.#ref, 'json', change, { signal }), { signal });
        deadline.refresh();
      }
    };
    renew().catch(lose);
    try {
      return await work(AbortSignal.any([options.signal, ended.signal]));
    } finally {
      clearTimeout(deadline);
      ended.abort();
      // One that cannot be released expires.
      await this.#client
        .delete(this.#ref, { uid: held.metadata.uid, signal: AbortSignal.timeout(RELEASE_TIMEOUT_MS) })
        .catch(() => {});
    }
  }

  /** Takes over by deleting and creating, so that the UID tells one holder's Lease from the next. */
  async #acquire(): Promise<KubeObject> {
    const { apiVersion, kind, ...metadata } = this.#ref;
    const now = microTime();
    const spec = { holderIdentity: this.#identity, leaseDurationSeconds: DURATION_S, acquireTime: now, renewTime: now };
    try {
      return await this.#client.create({ apiVersion, kind, metadata, spec });
    } catch (error) {
      if (!hasStatus(error, 409)) throw error;
    }
    const lease = await this.#client.get(this.#ref);
    if (lease) {
      const holder = stringAt(lease, 'spec', 'holderIdentity') ?? '';
      const abandoned = holder === this.#identity || isKnownDead(holder) || this.#hasExpired(lease);
      if (!abandoned) throw new NotYet(`Waiting for ${holder}, which is working on it.`);
      const { uid, resourceVersion } = lease.metadata;
      await this.#client.delete(this.#ref, { uid, resourceVersion }).catch((error: unknown) => {
        if (!hasStatus(error, 409)) throw error;
      });
    }
    return this.#acquire();
  }

  #hasExpired(lease: KubeObject): boolean {
    const version = lease.metadata.resourceVersion;
    if (!this.#sighting || this.#sighting.version !== version) this.#sighting = { version, at: performance.now() };
    const durationMs = (numberAt(lease, 'spec', 'leaseDurationSeconds') ?? DURATION_S) * 1000;
    const ageMs = Date.now() - Date.parse(stringAt(lease, 'spec', 'renewTime') ?? '');
    return performance.now() - this.#sighting.at > durationMs || ageMs > durationMs + CLOCK_SKEW_MS;
  }
}

function microTime(): string {
  return new Date().toISOString().replace('Z', '000Z');
}
