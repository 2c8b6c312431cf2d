import { fileURLToPath } from 'node:url';
import { DavitError, messageOf } from '@davit/api';
import { Fleet, launchToken, resumeBackgroundWork } from '@davit/fleet';
import { isLoopback } from '@davit/kube';
import type { Command } from 'commander';
import { wholeNumber } from '../flag-values.ts';
import { type GlobalOptions, interruption, VERSION } from '../invocation.ts';
import { openInBrowser } from '../open-in-browser.ts';
import { print, printError, printProgress, toned } from '../output/terminal.ts';

interface ServeFlags extends GlobalOptions {
  port?: number;
  host: string;
  sandbox?: boolean;
  readOnly?: boolean;
  open: boolean;
}

const USUAL_PORTS = [7470, 7471, 7472, 0];

export function addServe(program: Command): void {
  program
    .command('serve')
    .description('run the dashboard and its API')
    .option(
      '--port <number>',
      `the port (default: ${USUAL_PORTS[0]}, or the next that is free)`,
      wholeNumber(0, 65_535),
    )
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--sandbox', 'add two local clusters (default: only where there is no kubeconfig)')
    .option('--read-only', 'refuse every change')
    .option('--no-open', 'do not open a browser')
    .action((_flags: unknown, command: Command) => serve(command.optsWithGlobals<ServeFlags>()));
}

async function serve({ port, host, sandbox, readOnly, open, kubeconfig, output }: ServeFlags): Promise<void> {
  const stopping = interruption();
  if (!isLoopback(host) && !process.env.DAVIT_TOKEN) {
    throw new DavitError(
      'invalid-input',
      `Others can reach ${host}, and whoever has the token has your clusters. Set DAVIT_TOKEN to go ahead.`,
    );
  }
  const { errorLog, startServer } = await import('@davit/bff');
  const onError = errorLog();
  const fleet = new Fleet({ version: VERSION, kubeconfig, resident: true, readOnly, onError });
  try {
    await fleet.loadClusters();
    const token = process.env.DAVIT_TOKEN || (await launchToken(fleet.store));
    const webFolder = fileURLToPath(new URL('../web', import.meta.url));
    const server = await startServer({
      fleet,
      host,
      ports: port === undefined ? USUAL_PORTS : [port],
      token,
      webFolder,
      onError,
    });
    resumeBackgroundWork(fleet);
    if (sandbox || (fleet.clusters.all().length === 0 && fleet.clusters.problems.length === 0)) {
      // The page opens meanwhile, and shows the same progress.
      fleet.useSandbox(printProgress).catch((error: unknown) => printError(messageOf(error)));
    }
    const link = `${server.url}/?token=${encodeURIComponent(token)}`;
    print(
      output === 'json'
        ? JSON.stringify({ url: server.url, link })
        : `Davit is running. Open ${toned('strong', link)}\nCtrl-C stops it.`,
    );
    if (open && process.stdout.isTTY) await openInBrowser(link);
    await stopping;
    await server.close();
  } finally {
    await fleet.close();
  }
}
