import { Fleet } from '@davit/fleet';
import { Argument, type Command, Help } from 'commander';
import { VERSION } from '../invocation.ts';
import { print } from '../output/terminal.ts';

/** Each hands the words so far to `davit complete`, and falls back to file names. */
const SCRIPTS = {
  bash: `_davit() { local IFS=$'\\n'; COMPREPLY=($(davit complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)); }
complete -o default -F _davit davit`,
  zsh: `_davit() { local -a found; found=(\${(f)"$(davit complete -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"}); (( $#found )) && compadd -a found || _files; }
compdef _davit davit`,
  fish: `complete -c davit -a '(davit complete -- (commandline -opc)[2..] (commandline -ct | string collect -a) 2>/dev/null)'`,
};

export function addCompletion(program: Command): void {
  program
    .command('completion')
    .description('print a script that makes a shell complete commands, flags, contexts and addons')
    .addArgument(new Argument('<shell>').choices(Object.keys(SCRIPTS)))
    .action((shell: keyof typeof SCRIPTS) => print(SCRIPTS[shell]));

  program
    .command('complete', { hidden: true })
    .argument('[words...]')
    .action(async (words: string[]) => {
      const typed = words.at(-1) ?? '';
      const candidates = await candidatesAfter(program, words.slice(0, -1), typed.startsWith('-'));
      print([...new Set(candidates)].filter((candidate) => candidate.startsWith(typed)).join('\n'));
    });
}

/** Asks no cluster: a shell must not hang on a dead one. */
async function candidatesAfter(program: Command, words: string[], wantsFlag: boolean): Promise<string[]> {
  const command = words.reduce(
    (parent, word) => parent.commands.find((child) => child.name() === word) ?? parent,
    program,
  );
  const options = [...command.options, ...program.options];
  if (wantsFlag) return options.flatMap(({ long, hidden }) => (long && !hidden ? [long] : []));

  const fleet = new Fleet({ version: VERSION });
  const contexts = () => fleet.loadClusters().then(() => fleet.clusters.all().map(({ name }) => name));
  const pending = options.find(
    ({ required, long, short }) => required && words.length > 0 && [long, short].includes(words.at(-1)),
  );
  if (pending) return ['--context', '--confirm'].includes(pending.long ?? '') ? contexts() : (pending.argChoices ?? []);

  if (command.commands.length > 0) return new Help().visibleCommands(command).map((child) => child.name());
  const argument =
    command.registeredArguments[words.length - 1 - words.lastIndexOf(command.name())] ??
    command.registeredArguments.at(-1);
  if (argument?.argChoices) return argument.argChoices;
  if (argument?.name() === 'context') return contexts();
  return argument && command.parent?.name() === 'addons'
    ? (await fleet.catalog.list()).map(({ info }) => info.name)
    : [];
}
