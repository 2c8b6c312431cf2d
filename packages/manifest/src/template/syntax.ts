import { type Pipeline, parsePipeline } from './pipeline.ts';
import { scan, type Token, templateError } from './tokens.ts';

export type Control = { kind: 'if' | 'with' | 'range'; pipeline: Pipeline; body: Node[]; otherwise: Node[] };

export type Node = { line: number } & (
  | { kind: 'text'; text: string }
  | { kind: 'action'; pipeline: Pipeline }
  | { kind: 'template'; name: string; pipeline?: Pipeline }
  | { kind: 'break' | 'continue' }
  | Control
);

export interface Template {
  body: Node[];
  definitions: Map<string, Node[]>;
}

interface Action {
  line: number;
  keyword: string;
  /** The tokens after the keyword. */
  rest: Token[];
}

const MAX_NESTING = 100;
const KEYWORDS = new Set(['if', 'with', 'range', 'else', 'end', 'define', 'block', 'template', 'break', 'continue']);

export function parseTemplate(source: string, file: string, hasFunction: (name: string) => boolean): Template {
  const segments = scan(source, file);
  const definitions = new Map<string, Node[]>();
  let at = 0;

  function fail({ line }: Action, cause: string): never {
    throw templateError(file, line, cause);
  }
  function pipeline(action: Action, tokens = action.rest): Pipeline {
    return parsePipeline(tokens, { hasFunction, fail: (cause) => fail(action, cause) });
  }

  /** `within` holds the keywords of the enclosing blocks. */
  function list(within: string[]): { nodes: Node[]; closer?: Action } {
    const nodes: Node[] = [];
    for (let segment = segments[at++]; segment; segment = segments[at++]) {
      if ('text' in segment) {
        if (segment.text) nodes.push({ kind: 'text', ...segment });
        continue;
      }
      const action = actionOf(segment.tokens, segment.line);
      if (action.keyword === 'end' || action.keyword === 'else') return { nodes, closer: action };
      nodes.push(...statement(action, within));
    }
    return { nodes };
  }

  function statement(action: Action, within: string[]): Node[] {
    const { keyword, line } = action;
    if (within.length > MAX_NESTING) fail(action, `blocks are nested more than ${MAX_NESTING} deep`);
    if (keyword === '') return [{ kind: 'action', line, pipeline: pipeline(action) }];
    if (keyword === 'if' || keyword === 'with' || keyword === 'range')
      return [{ line, ...control(keyword, action, within) }];
    if (keyword === 'break' || keyword === 'continue') {
      if (!within.includes('range')) fail(action, `"${keyword}" is outside a range`);
      return [{ kind: keyword, line }];
    }
    const [name, ...rest] = action.rest;
    if (name?.kind !== 'string') fail(action, `"${keyword}" needs a name in quotes`);
    if (keyword !== 'template') definitions.set(name.text, untilEnd(action, within.map(() => keyword).concat(keyword)));
    if (keyword === 'define') return [];
    return [
      { kind: 'template', line, name: name.text, pipeline: rest.length > 0 ? pipeline(action, rest) : undefined },
    ];
  }

  function control(kind: Control['kind'], opener: Action, within: string[]): Control {
    const head = { kind, pipeline: pipeline(opener) };
    const { nodes: body, closer } = list([...within, kind]);
    if (closer?.keyword !== 'else') {
      expectEnd(opener, closer);
      return { ...head, body, otherwise: [] };
    }
    const inElse = [...within, 'else'];
    if (closer.rest.length === 0) return { ...head, body, otherwise: untilEnd(opener, inElse) };
    const chained = actionOf(closer.rest, closer.line);
    if (chained.keyword !== kind || kind === 'range') fail(closer, `this "else" cannot continue "${kind}"`);
    return { ...head, body, otherwise: statement(chained, inElse) };
  }

  function untilEnd(opener: Action, within: string[]): Node[] {
    const { nodes, closer } = list(within);
    expectEnd(opener, closer);
    return nodes;
  }

  function expectEnd(opener: Action, closer: Action | undefined): void {
    if (!closer) fail(opener, `this "${opener.keyword}" has no "end"`);
    if (closer.keyword !== 'end' || closer.rest.length > 0) fail(closer, 'expected {{ end }}');
  }

  const { nodes, closer } = list([]);
  if (closer) fail(closer, `unexpected "${closer.keyword}"`);
  return { body: nodes, definitions };
}

function actionOf(tokens: Token[], line: number): Action {
  const [first, ...rest] = tokens;
  if (first?.kind === 'word' && KEYWORDS.has(first.text)) return { line, keyword: first.text, rest };
  return { line, keyword: '', rest: tokens };
}
