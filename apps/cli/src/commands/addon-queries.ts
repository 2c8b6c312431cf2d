import { DavitError, messageOf } from '@davit/api';
import { describe } from '@davit/manifest';
import type { Command } from 'commander';
import { Invocation } from '../invocation.ts';
import { openInBrowser } from '../open-in-browser.ts';
import { addonTable, historyTable, statusText } from '../output/addon-text.ts';
import { timeWord } from '../output/status-words.ts';
import { table } from '../output/table.ts';
import { canAsk } from '../output/terminal.ts';

export function addAddonQueries(addons: Command): void {
  addons
    .command('list')
    .description('list enabled and available addons, with health and drift')
    .action((_flags: unknown, command: Command) =>
      Invocation.run(command, async (invocation) =>
        invocation.show(await (await invocation.cluster()).addons.listing.all(), addonTable),
      ),
    );

  const about = (
    name: string,
    description: string,
    work: (invocation: Invocation, addon: string, command: Command) => Promise<void>,
  ) =>
    addons
      .command(name)
      .description(description)
      .argument('<name>')
      .action((addon: string, _flags: unknown, command: Command) =>
        Invocation.run(command, (invocation) => work(invocation, addon, command)),
      );

  about(
    'status',
    "show an addon's health and its cause, its objects, drift, and the values that it takes",
    async (invocation, name) => {
      invocation.show(await (await invocation.cluster()).addons.listing.detail(name), statusText);
    },
  );

  about('history', 'show who changed an addon, and when', async (invocation, name) => {
    invocation.show((await (await invocation.cluster()).addons.listing.detail(name)).history, historyTable);
  });

  about('events', "show the events of an addon's objects and pods", async (invocation, name) => {
    const { events } = await (await invocation.cluster()).addons.activity(name);
    const rows = events
      .toReversed()
      .map(({ at, warning, object, reason, message }) => [
        timeWord(at),
        warning ? 'Warning' : 'Normal',
        describe(object),
        reason,
        message,
      ]);
    invocation.show(events, () =>
      rows.length > 0 ? table(['TIME', 'TYPE', 'OBJECT', 'REASON', 'MESSAGE'], rows) : 'No events.',
    );
  });

  about('logs', "show the end of the logs of an addon's containers", async (invocation, name, command) => {
    const cluster = await invocation.cluster();
    const flags = command.opts<{ previous?: boolean; pod?: string }>();
    const previous = flags.previous ? 'true' : undefined;
    const pods = (await cluster.addons.activity(name)).pods.filter((pod) => (flags.pod ?? pod.name) === pod.name);
    const requests = pods.flatMap(({ namespace, name: pod, containers }) =>
      containers.map((container) => ({ namespace, pod, container })),
    );
    const logs = await Promise.all(
      requests.map(async (request) => ({
        ...request,
        text: await cluster.addons
          .log(name, { ...request, previous })
          .catch((error: unknown) => `(${messageOf(error)})`),
      })),
    );
    invocation.show(
      logs,
      () =>
        logs
          .map(({ namespace, pod, container, text }) => `==> ${namespace}/${pod} ${container}\n${text.trimEnd()}`)
          .join('\n\n') || 'No pods.',
    );
  })
    .option('--pod <name>', 'only this pod')
    .option('--previous', 'the run before the last restart');

  about('open', "show how to reach an addon's endpoints", async (invocation, name, command) => {
    const { enabled, endpoints } = await (await invocation.cluster()).addons.listing.detail(name);
    if (!enabled) throw new DavitError('blocked', `${name} is not enabled. "davit addons enable ${name}" installs it.`);
    if (endpoints.length === 0) throw new DavitError('blocked', `${name} has no endpoint to open.`);
    invocation.show(endpoints, () =>
      endpoints
        .map(
          ({ name, url, forwardCommand, forwardedUrl }) =>
            `${name}: ${url ?? `${forwardedUrl}, while this runs:\n  ${forwardCommand}`}`,
        )
        .join('\n'),
    );
    const url = endpoints[0]?.url;
    if (url && canAsk() && !invocation.json && !command.opts<{ url?: boolean }>().url) await openInBrowser(url);
  }).option('--url', 'only print the addresses');
}
