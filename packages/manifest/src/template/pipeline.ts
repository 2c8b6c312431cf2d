import type { Token } from './tokens.ts';

export type Operand =
  | { kind: 'constant'; value: string | number | boolean | undefined }
  | { kind: 'dot' }
  | { kind: 'variable'; name: string }
  | { kind: 'function'; name: string }
  | { kind: 'fields'; of: Operand; names: string[] }
  | { kind: 'group'; pipeline: Pipeline };

export type Command = [Operand, ...Operand[]];

export interface Pipeline {
  variables: string[];
  /** `:=` rather than `=`. */
  declares: boolean;
  commands: Command[];
}

export interface PipelineContext {
  hasFunction(name: string): boolean;
  fail(cause: string): never;
}

const MAX_GROUP_DEPTH = 100;
const CONSTANTS = new Map([
  ['true', true],
  ['false', false],
  ['nil', undefined],
]);

/** Parses the tokens of one action, after its keyword. */
export function parsePipeline(tokens: Token[], context: PipelineContext): Pipeline {
  let at = 0;
  const isSymbol = (text: string, index = at) => tokens[index]?.kind === 'symbol' && tokens[index].text === text;

  function pipeline(depth: number): Pipeline {
    if (depth > MAX_GROUP_DEPTH) context.fail(`parentheses are nested more than ${MAX_GROUP_DEPTH} deep`);
    const operator = at + (isSymbol(',', at + 1) ? 3 : 1);
    const declares = isSymbol(':=', operator);
    let variables: string[] = [];
    if (tokens[at]?.kind === 'variable' && (declares || isSymbol('=', operator))) {
      variables = tokens.slice(at, operator).flatMap(({ kind, text }) => (kind === 'variable' ? [text] : []));
      at = operator + 1;
    }
    const commands = [command(depth)];
    while (isSymbol('|')) {
      at++;
      commands.push(command(depth));
    }
    return { variables, declares, commands };
  }

  function command(depth: number): Command {
    const operands: Command = [operand(depth)];
    while (at < tokens.length && !isSymbol('|') && !isSymbol(')')) operands.push(operand(depth));
    return operands;
  }

  function operand(depth: number): Operand {
    const start = at;
    const of = term(depth);
    const names: string[] = [];
    for (let next = tokens[at]; next?.kind === 'field' && (next.attached || at === start); next = tokens[++at]) {
      names.push(next.text.slice(1));
    }
    return names.length > 0 ? { kind: 'fields', of, names } : of;
  }

  function term(depth: number): Operand {
    const token = tokens[at];
    if (!token) return context.fail('a value is missing');
    if (token.kind === 'field') return { kind: 'dot' };
    at++;
    const { kind, text } = token;
    if (kind === 'string') return { kind: 'constant', value: text };
    if (kind === 'number') return { kind: 'constant', value: numberOf(text) };
    if (kind === 'variable') return { kind: 'variable', name: text };
    if (kind === 'word') {
      if (CONSTANTS.has(text)) return { kind: 'constant', value: CONSTANTS.get(text) };
      return context.hasFunction(text)
        ? { kind: 'function', name: text }
        : context.fail(`function "${text}" is not defined`);
    }
    if (text === '.') return { kind: 'dot' };
    if (text !== '(') return context.fail(`unexpected "${text}"`);
    const inner = pipeline(depth + 1);
    if (!isSymbol(')', at++)) context.fail('a "(" is not closed');
    return { kind: 'group', pipeline: inner };
  }

  const result = pipeline(0);
  if (at < tokens.length) context.fail('unexpected ")"');
  return result;
}

function numberOf(text: string): number {
  const magnitude = text.replace(/[_+]|^-/g, '').replace(/^0(?=[0-7]+$)/, '0o');
  return (text.startsWith('-') ? -1 : 1) * Number(magnitude);
}
