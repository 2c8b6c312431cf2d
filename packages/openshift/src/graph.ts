import type { InstallAsset } from '@davit/api';
import type { Findings, KubeObject } from '@davit/manifest';
import type { InstallConfig } from './config/schema.ts';
import type { CloudValues } from './cloud-values.ts';
import type { Folder } from './folder.ts';
import type { State } from './state.ts';

/** What one run has besides its assets. Assets that are random record themselves in `state`. */
export interface Run {
  config: InstallConfig;
  folder: Folder;
  state: State;
  cloudValues: CloudValues;
  findings: Findings;
}

/** Objects by the name of their file in `manifests/`. A falsy one is not written. */
export type Manifests = Record<string, KubeObject | false | undefined>;

export interface Asset<Value> {
  name: string;
  needs: Record<string, Asset<unknown>>;
  make(inputs: Record<string, unknown>, run: Run): Value | Promise<Value>;
}

type ValuesOf<Needs> = { [Name in keyof Needs]: Needs[Name] extends Asset<infer Value> ? Value : never };

/** An asset can name only assets that exist already, so the graph has no cycle. */
export function asset<Needs extends Record<string, Asset<unknown>>, Value>(
  name: string,
  needs: Needs,
  make: (inputs: ValuesOf<Needs>, run: Run) => Value | Promise<Value>,
): Asset<Value> {
  return { name, needs, make: (inputs, run) => make(inputs as ValuesOf<Needs>, run) };
}

/** Makes each asset at most once, after all that it needs. */
export class AssetGraph {
  readonly #run: Run;
  readonly #made = new Map<Asset<unknown>, Promise<unknown>>();

  constructor(run: Run) {
    this.#run = run;
  }

  fetch<Value>(wanted: Asset<Value>): Promise<Value> {
    const made = this.#made.get(wanted) ?? this.#make(wanted);
    this.#made.set(wanted, made);
    return made as Promise<Value>;
  }

  /** Every asset fetched so far, each after those that it needs. */
  outline(): Omit<InstallAsset, 'files'>[] {
    return [...this.#made.keys()].map(({ name, needs }) => ({
      name,
      needs: Object.values(needs).map((need) => need.name),
    }));
  }

  async #make(wanted: Asset<unknown>): Promise<unknown> {
    const inputs = Object.entries(wanted.needs).map(async ([key, need]) => [key, await this.fetch(need)] as const);
    return wanted.make(Object.fromEntries(await Promise.all(inputs)), this.#run);
  }
}
