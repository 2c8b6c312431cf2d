import { join } from 'node:path';
import { condaEnvironment, SHELL_PACKAGES, scratchFolder } from '@davit/testbed';
import { describe, expect, test } from 'vitest';
import { blocksOf } from './pages.ts';
import { openTerminal } from './terminal.ts';

const EKS = 'arn:aws:eks:eu-west-1:1:cluster/shop';
const kubeconfig = {
  clusters: [{ name: 'stopped', cluster: { server: 'https://127.0.0.1:1' } }],
  users: [{ name: 'nobody', user: {} }],
  contexts: ['laptop', EKS].map((name) => ({ name, context: { cluster: 'stopped', user: 'nobody' } })),
};
const COMPLETIONS = [
  ['davit addons ena', 'davit addons enable'],
  [
    'davit --context laptop addons enable ingress metrics-',
    'davit --context laptop addons enable ingress metrics-server',
  ],
  ['davit addons disable --delete', 'davit addons disable --delete-data'],
  ['davit addons list --context=lap', 'davit addons list --context=laptop'],
  ['davit addons list --context arn:aws:e', `davit addons list --context ${EKS}`],
  ['davit sources refresh bui', 'davit sources refresh builtin'],
  ['davit fleet apply -f my-fl', 'davit fleet apply -f my-fleet.yaml'],
];

// Types into a real shell on a terminal: each line is completed with Tab, and then printed in place of being run.
const TYPIST = `
zmodload zsh/zpty
zpty shell "$1"
zpty -w shell "$2; echo RE''ADY"
zpty -r shell seen '*READY*'
for line in "\${@:3}"; do
  zpty -w shell "$line"$'\\t'" E''ND"$'\\C-a'"echo BE''GIN "
  zpty -r shell seen '*BEGIN*END*'
  print -r -- "$seen"
done
zpty -d shell`;

const shells = join(await condaEnvironment(SHELL_PACKAGES), 'bin');
const folder = scratchFolder({ config: JSON.stringify(kubeconfig), 'my-fleet.yaml': '', typist: TYPIST });
const terminal = await openTerminal({ KUBECONFIG: join(folder, 'config'), HOME: folder, TERM: 'dumb' });
const quoted = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;
const setUpOf = (shell: string) =>
  blocksOf('docs/cli.md')
    .flat()
    .find((line) => line.includes(`davit completion ${shell}`));

describe('set up as the help says', () => {
  test.each([
    ['bash', 'bash --norc', ''],
    ['zsh', `${shells}/zsh -f`, 'bindkey -e; '],
  ])('%s completes commands, flags, addons, contexts, sources and files', async (shell, command, keys) => {
    const words = [command, keys + setUpOf(shell), ...COMPLETIONS.map(([typed]) => typed)];
    const output = await terminal.succeed(`${shells}/zsh -f typist ${words.map(quoted).join(' ')}`, folder);
    const lines = [...output.matchAll(/BEGIN (.*) END/g)].map(([, line]) => line);
    expect(lines).toEqual(COMPLETIONS.map(([, completed]) => completed));
  });

  test('so does fish', async () => {
    const script = [setUpOf('fish'), ...COMPLETIONS.map(([typed]) => `complete -C ${quoted(typed)}`)].join('\n');
    const output = await terminal.succeed(script, folder, [`${shells}/fish`, '--no-config']);
    const offers = output.trim().split('\n');
    expect(offers.map((offer) => offer.split('\t')[0])).toEqual(COMPLETIONS.map(([, line]) => line.split(' ').at(-1)));
  });
});
