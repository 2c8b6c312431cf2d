import { fieldAt, isRecord, messageOf } from '@davit/api';
import { goFunctions } from './go-functions.ts';
import { helmFunctions } from './helm-functions.ts';
import type { Command, Operand, Pipeline } from './pipeline.ts';
import { type Control, type Node, parseTemplate, type Template } from './syntax.ts';
import { templateError } from './tokens.ts';
import { display, isNil, isTrue, sizeOf, sortedEntries, type TemplateFunctions, typeName, unwrap } from './values.ts';

const MAX_CALL_DEPTH = 100;
const MAX_STEPS = 5_000_000;
const MAX_CHUNKS = 2_000_000;
const MAX_OUTPUT = 64_000_000;

export interface TemplateOptions {
  /** Takes the place of Helm's functions. Go's own are always there. */
  functions?: TemplateFunctions;
  /** `empty` is Helm's way and the default: it prints nothing, but has no fields. Go's way prints `<no value>`. */
  missingKey?: 'empty' | 'no-value';
}

/** The points at which strings enter, change and leave a template. */
export interface TextHandling {
  literal(text: string): unknown;
  call(name: string, run: TemplateFunctions[string], args: unknown[]): unknown;
  print(value: unknown): string;
}

/** A piece of output, and the line of the template at which it starts. */
export interface Chunk {
  text: string;
  line: number;
  fromAction: boolean;
}

type Jump = 'break' | 'continue' | undefined;

const asWritten: TextHandling = { literal: (text) => text, call: (_, run, args) => run(...args), print: display };

/** Runs a Go `text/template`. Nothing is escaped, so manifests go through `renderObjects` instead. */
export function renderTemplate(source: string, file: string, data: unknown, options: TemplateOptions = {}): string {
  return new Execution(source, file, options, asWritten)
    .run(data)
    .map((chunk) => chunk.text)
    .join('');
}

export class Execution {
  readonly #file: string;
  readonly #template: Template;
  readonly #functions: Map<string, TemplateFunctions[string]>;
  readonly #likeHelm: boolean;
  readonly #text: TextHandling;
  readonly #output: Chunk[] = [];
  readonly #spent = { steps: 0, output: 0, depth: 0 };
  #variables: { name: string; value: unknown }[] = [];
  #line = 1;

  constructor(source: string, file: string, options: TemplateOptions, text: TextHandling) {
    this.#file = file;
    this.#functions = new Map(Object.entries({ ...goFunctions, ...(options.functions ?? helmFunctions) }));
    this.#likeHelm = options.missingKey !== 'no-value';
    this.#text = text;
    this.#template = parseTemplate(
      source,
      file,
      (name) => name === 'and' || name === 'or' || this.#functions.has(name),
    );
  }

  run(data: unknown): Chunk[] {
    this.#invoke(this.#template.body, data);
    return this.#output;
  }

  #invoke(body: Node[], dot: unknown): void {
    if (++this.#spent.depth > MAX_CALL_DEPTH) this.#fail(`templates call each other more than ${MAX_CALL_DEPTH} deep`);
    const outer = this.#variables;
    this.#variables = [{ name: '$', value: dot }];
    this.#list(body, dot);
    this.#variables = outer;
    this.#spent.depth--;
  }

  #list(nodes: Node[], dot: unknown): Jump {
    if (++this.#spent.steps > MAX_STEPS) this.#fail(`the template takes more than ${MAX_STEPS} steps`);
    const scope = this.#variables.length;
    let jump: Jump;
    for (const node of nodes) jump ??= this.#node(node, dot);
    this.#variables.length = scope;
    return jump;
  }

  #node(node: Node, dot: unknown): Jump {
    this.#line = node.line;
    if (node.kind === 'text') this.#write(node.text, false);
    else if (node.kind === 'action') {
      const value = this.#pipeline(node.pipeline, dot);
      if (node.pipeline.variables.length > 0) return undefined;
      if (!isNil(value)) this.#write(this.#text.print(value), true);
      else if (!this.#likeHelm) this.#write('<no value>', true);
    } else if (node.kind === 'template') {
      const body = this.#template.definitions.get(node.name) ?? this.#fail(`template "${node.name}" is not defined`);
      this.#invoke(body, node.pipeline && this.#pipeline(node.pipeline, dot));
    } else if ('body' in node) {
      const scope = this.#variables.length;
      const jump = this.#control(node, dot);
      this.#variables.length = scope;
      return jump;
    } else return node.kind;
    return undefined;
  }

  #control({ kind, pipeline, body, otherwise }: Control, dot: unknown): Jump {
    const value = this.#pipeline(pipeline, dot);
    if (kind !== 'range')
      return isTrue(value) ? this.#list(body, kind === 'with' ? value : dot) : this.#list(otherwise, dot);
    let isEmpty = true;
    for (const entry of this.#entries(value)) {
      isEmpty = false;
      const bound = entry.slice(-pipeline.variables.length);
      for (const [at, name] of pipeline.variables.entries()) this.#variable(name).value = bound[at];
      if (this.#list(body, entry[1]) === 'break') break;
    }
    return isEmpty ? this.#list(otherwise, dot) : undefined;
  }

  *#entries(value: unknown): Generator<[unknown, unknown]> {
    if (Array.isArray(value)) yield* value.entries();
    else if (isRecord(value) && unwrap(value) === value) yield* sortedEntries(value);
    else if (typeof value === 'number' && Number.isInteger(value)) for (let at = 0; at < value; at++) yield [at, at];
    else if (!isNil(value)) this.#fail(`cannot range over ${typeName(value)}`);
  }

  #pipeline({ commands, variables, declares }: Pipeline, dot: unknown): unknown {
    // As in Go, a nil that has passed through a pipeline may be asked for fields: `(.Values.a).b`.
    const [value] = commands.reduce<unknown[]>(
      (piped, command) => [this.#command(command, dot, piped) ?? undefined],
      [],
    );
    for (const name of variables) {
      if (declares) this.#variables.push({ name, value });
      else this.#variable(name).value = value;
    }
    return value;
  }

  #command([head, ...operands]: Command, dot: unknown, piped: unknown[]): unknown {
    if (head.kind !== 'function') {
      if (operands.length + piped.length > 0) this.#fail('only a function takes arguments');
      return this.#operand(head, dot);
    }
    const run = this.#functions.get(head.name);
    if (!run) return this.#shortCircuit(head.name === 'or', operands, dot, piped);
    const args = [...operands.map((operand) => this.#operand(operand, dot)), ...piped];
    let result: unknown;
    try {
      result = this.#text.call(head.name, run, args);
    } catch (error) {
      this.#fail(`${head.name}: ${messageOf(error)}`);
    }
    // A loop can double a value in each round, without printing anything.
    if (sizeOf(result) > MAX_OUTPUT) this.#fail(`${head.name}: the result is larger than ${MAX_OUTPUT / 1e6} MB`);
    return result;
  }

  #shortCircuit(stopAt: boolean, operands: Operand[], dot: unknown, piped: unknown[]): unknown {
    let value: unknown;
    for (const operand of operands) {
      value = this.#operand(operand, dot);
      if (isTrue(value) === stopAt) return value;
    }
    return piped.length > 0 ? piped[0] : value;
  }

  #operand(operand: Operand, dot: unknown): unknown {
    switch (operand.kind) {
      case 'constant':
        return typeof operand.value === 'string' ? this.#text.literal(operand.value) : operand.value;
      case 'dot':
        return dot;
      case 'variable':
        return this.#variable(operand.name).value;
      case 'function':
        return this.#command([operand], dot, []);
      case 'group':
        return this.#pipeline(operand.pipeline, dot);
      case 'fields':
        return operand.names.reduce((value, name) => this.#field(value, name), this.#operand(operand.of, dot));
    }
  }

  #field(value: unknown, name: string): unknown {
    if (value === undefined) return undefined;
    if (!isRecord(unwrap(value))) this.#fail(`cannot read .${name} of ${typeName(value)}`);
    return fieldAt(value, name) ?? (this.#likeHelm ? null : undefined);
  }

  #variable(name: string): { value: unknown } {
    return (
      this.#variables.findLast((variable) => variable.name === name) ?? this.#fail(`variable ${name} is not defined`)
    );
  }

  #write(text: string, fromAction: boolean): void {
    this.#spent.output += text.length;
    if (this.#output.length >= MAX_CHUNKS) this.#fail(`the template prints more than ${MAX_CHUNKS} times`);
    if (this.#spent.output > MAX_OUTPUT) this.#fail(`the output is larger than ${MAX_OUTPUT / 1e6} MB`);
    this.#output.push({ text, fromAction, line: this.#line });
  }

  #fail(cause: string): never {
    throw templateError(this.#file, this.#line, cause);
  }
}
