import { numberAt, stringAt } from '@davit/api';
import type { KubeObject } from '@davit/manifest';
import { type KubeClient, type ListQuery, metadataOnly } from './client.ts';
import { hasStatus, KubeError } from './kube-error.ts';

/** Called with each object that changed or went, and with none when the whole list or its error changed. */
export type WatchListener = (object?: KubeObject) => void;

export interface WatchQuery extends ListQuery {
  /** Shrinks each object as it arrives, so that a long list costs little. Queries share a watch by its `name`. */
  projection?: { name: string; keep(this: void, object: KubeObject): KubeObject };
}

export interface ListSoFar {
  objects: KubeObject[];
  complete: boolean;
}

const FIRST_PAUSE_MS = 100;
const OUTAGE_PAUSE_MS = 3000;
/** For answers that will not change soon: a kind that does not exist, or is forbidden. */
const SETTLED_PAUSE_MS = 300_000;
/** A new kind is served a little after its CRD has appeared. */
const LAST_PAUSE_FOR_KIND_MS = 10_000;
const WARM_UP_MS = 15_000;
const WATCH_SECONDS = 300;

/** Keeps a copy of one list current, through expired versions, restarts and CRDs that come and go. */
export class Watch {
  /** Whether `retryNow` is sure to be called when a missing kind appears. Then the watch stops asking for it. */
  isToldOfKind = () => false;
  readonly #client: KubeClient;
  readonly #query: WatchQuery;
  readonly #notify: WatchListener;
  readonly #stopping = new AbortController();
  readonly #firstAnswer: Promise<void>;
  readonly #firstPage: Promise<void>;
  /** Set until the first list has ended. */
  #onPage: (() => void) | undefined;
  #isInPage = false;
  #objects = new Map<string, KubeObject>();
  #error: unknown;
  #outage: { error: KubeError; at: number } | undefined;
  #wasServed = false;
  #kindMissing = false;
  #pauseMs = FIRST_PAUSE_MS;
  #wake: (() => void) | undefined;

  constructor(client: KubeClient, query: WatchQuery, notify: WatchListener) {
    this.#client = client;
    this.#query = query;
    this.#notify = notify;
    this.#firstPage = new Promise((arrived) => (this.#onPage = arrived));
    this.#firstAnswer = new Promise((answered) => void this.#run(answered));
  }

  get kindMissing(): boolean {
    return this.#kindMissing;
  }

  get hasFailed(): boolean {
    return this.#error !== undefined;
  }

  get isCutOff(): boolean {
    return hasStatus(this.#error, 0);
  }

  /** Throws while the copy cannot be kept current, so that nobody takes old objects for live ones. */
  async list(): Promise<KubeObject[]> {
    await this.#firstAnswer;
    if (this.#error) throw this.#error;
    return [...this.#objects.values()];
  }

  /** Like `list`, but a projected list answers from its first page on, and reports each further page as a change. */
  async listSoFar(): Promise<ListSoFar> {
    await this.#firstPage;
    if (this.#onPage) return { objects: [...this.#objects.values()], complete: false };
    return { objects: await this.list(), complete: true };
  }

  /** Ends a pause early. */
  retryNow(): void {
    this.#pauseMs = FIRST_PAUSE_MS;
    this.#wake?.();
  }

  stop(): void {
    this.#stopping.abort();
    this.#wake?.();
  }

  async #run(answered: () => void): Promise<void> {
    const { signal } = this.#stopping;
    while (!signal.aborted) {
      try {
        const snapshot = await this.#client.snapshot(this.#query, signal, (object) => this.#listed(object));
        this.#wasServed = true;
        this.#reset(snapshot.items, undefined, false);
        answered();
        let version = snapshot.resourceVersion;
        for (;;) version = await this.#follow(version);
      } catch (caught) {
        const error = this.#doubted(caught);
        if (hasStatus(error, 404)) {
          this.#client.discovery.forget(this.#query.apiVersion);
          this.#wasServed = false;
          this.#reset([], undefined, true);
        } else if (!hasStatus(error, 410)) this.#reset([], error, false);
        answered();
        await this.#pause(error instanceof KubeError && error.passing ? OUTAGE_PAUSE_MS : SETTLED_PAUSE_MS);
      }
    }
  }

  /** An API server that has just come back refuses, or denies knowing, what it has not loaded yet. */
  #doubted(error: unknown): unknown {
    if (hasStatus(error, 0)) this.#outage = { error, at: Date.now() };
    // A kind that was missing before is simply missing still.
    const isWarmingUp = this.#wasServed && this.#outage && Date.now() - this.#outage.at < WARM_UP_MS;
    return isWarmingUp && hasStatus(error, 401, 403, 404) ? this.#outage?.error : error;
  }

  #listed(object: KubeObject): KubeObject {
    const kept = this.#query.projection?.keep(object);
    if (kept && this.#onPage) {
      this.#objects.set(idOf(kept), kept);
      if (!this.#isInPage) setImmediate(() => this.#endPage());
      this.#isInPage = true;
    }
    return kept ?? object;
  }

  #endPage(): void {
    this.#isInPage = false;
    if (!this.#onPage || this.#stopping.signal.aborted) return;
    this.#onPage();
    this.#notify();
  }

  /** Reads one watch response to its end, and returns the version to go on from. */
  async #follow(from: string): Promise<string> {
    const { apiVersion, kind, labelSelector, fieldSelector } = this.#query;
    const started = Date.now();
    const watching = { watch: true, allowWatchBookmarks: true, resourceVersion: from, timeoutSeconds: WATCH_SECONDS };
    const response = await this.#client.transport.stream({
      path: await this.#client.pathOf(this.#query),
      query: { labelSelector, fieldSelector, ...watching },
      accept: this.#query.metadataOnly ? metadataOnly('PartialObjectMetadata') : undefined,
      timeoutMs: (WATCH_SECONDS + 15) * 1000,
      signal: this.#stopping.signal,
    });
    let version = from;
    for await (const line of linesOf(response.setEncoding('utf8'))) {
      const event = JSON.parse(line) as { type: string; object: KubeObject };
      if (event.type === 'ERROR')
        throw KubeError.fromResponse(numberAt(event.object, 'code') ?? 500, JSON.stringify(event.object));
      version = stringAt(event.object, 'metadata', 'resourceVersion') ?? version;
      if (event.type === 'BOOKMARK') continue;
      const whole = { ...event.object, apiVersion, kind };
      const object = this.#query.projection?.keep(whole) ?? whole;
      if (event.type === 'DELETED') this.#objects.delete(idOf(object));
      else this.#objects.set(idOf(object), object);
      this.#notify(object);
    }
    // A server that is shutting down ends each watch at once.
    if (Date.now() - started < 1000) await this.#pause(OUTAGE_PAUSE_MS);
    else this.#pauseMs = FIRST_PAUSE_MS;
    return version;
  }

  #reset(items: KubeObject[], error: unknown, kindMissing: boolean): void {
    this.#onPage?.();
    this.#onPage = undefined;
    if (kindMissing && this.#kindMissing) return;
    this.#objects = new Map(items.map((item) => [idOf(item), item]));
    this.#error = error;
    this.#kindMissing = kindMissing;
    if (!this.#stopping.signal.aborted) this.#notify();
  }

  async #pause(mostMs: number): Promise<void> {
    if (this.#stopping.signal.aborted) return;
    const pauseMs = Math.min(this.#pauseMs, mostMs);
    this.#pauseMs = pauseMs * 2;
    await new Promise<void>((resolve) => {
      const isTold = this.#kindMissing && pauseMs > LAST_PAUSE_FOR_KIND_MS && this.isToldOfKind();
      const timer = isTold ? undefined : setTimeout(resolve, pauseMs);
      this.#wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}

function idOf({ metadata }: KubeObject): string {
  return `${metadata.namespace ?? ''}/${metadata.name}`;
}

async function* linesOf(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let rest = '';
  try {
    for await (const chunk of chunks) {
      const lines = chunk.split('\n');
      lines[0] = rest + (lines[0] ?? '');
      rest = lines.pop() ?? '';
      yield* lines.filter(Boolean);
    }
  } catch {
    // A dropped stream loses nothing: the next one starts from the last version seen, or says why it cannot.
  }
}
