import { Fleet, type ManagedCluster } from '@davit/fleet';
import type { Command } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { EXIT } from './exit-status.ts';
import { print } from './output/terminal.ts';

export const VERSION = manifest.version;

export interface GlobalOptions {
  kubeconfig?: string;
  context?: string;
  output: 'text' | 'json';
}

/** One run of a command: its global options, and the fleet that they describe. */
export class Invocation {
  readonly options: GlobalOptions;
  readonly fleet: Fleet;

  private constructor(command: Command) {
    this.options = command.optsWithGlobals<GlobalOptions>();
    this.fleet = new Fleet({ version: VERSION, kubeconfig: this.options.kubeconfig });
  }

  /** Closes the fleet afterwards, on Ctrl-C too, so that no Lease is left held. */
  static async run(command: Command, work: (invocation: Invocation) => Promise<void>): Promise<void> {
    const invocation = new Invocation(command);
    const interrupted = interruption().then(() => {
      process.exitCode = EXIT.interrupted;
    });
    try {
      await Promise.race([work(invocation), interrupted]);
    } finally {
      await invocation.fleet.close();
    }
  }

  get json(): boolean {
    return this.options.output === 'json';
  }

  async cluster(): Promise<ManagedCluster> {
    await this.fleet.loadClusters();
    return this.fleet.clusters.open(this.options.context);
  }

  /** Prints a result as JSON or, by default, as the given text. */
  show<T>(result: T, asText: (result: T) => string): void {
    if (this.json) process.stdout.write(`${JSON.stringify(result, null, 2)}\n`);
    else print(asText(result));
  }
}

/** Resolves on the first request to stop. Further ones are ignored, as a terminal and npm may each send one. */
export function interruption(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => resolve());
  });
}
