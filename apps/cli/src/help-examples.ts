import type { Command } from 'commander';

/** By the command's words. The CLI reference shows them too, and a test checks that each parses. */
export const EXAMPLES: Record<string, string[]> = {
  '': ['davit serve --sandbox', 'davit addons list', 'davit addons enable metrics-server'],
  clusters: ['davit clusters', 'davit clusters mark production protected'],
  'addons enable': [
    'davit addons enable metrics-server --set replicas=2',
    'davit addons enable --defaults --yes',
    'davit addons enable ./my-addon --values values.yaml --namespace tools',
  ],
  'addons disable': ['davit addons disable registry', 'davit addons disable registry --delete-data --yes'],
  'addons render': ['davit addons render ingress --image-repository mirror.example.com'],
  'addons rollback': ['davit addons rollback ingress', 'davit addons rollback ingress 3 --yes'],
  'addons keep': ['davit addons keep ingress --field spec.replicas'],
  completion: ['davit completion bash', 'davit completion zsh'],
};

export function addExamples(command: Command, words: string[] = []): void {
  const examples = EXAMPLES[words.join(' ')];
  if (examples) command.addHelpText('after', `\nExamples:\n${examples.map((example) => `  ${example}`).join('\n')}`);
  for (const child of command.commands) addExamples(child, [...words, child.name()]);
}
