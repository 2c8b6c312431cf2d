import { randomUUID } from 'node:crypto';
import { isRecord } from '@davit/api';
import type { TextHandling } from './execution.ts';
import { display, Markup, type TemplateFunctions, unwrap } from './values.ts';

/** Functions that return one of their arguments. */
const CHOOSERS = new Set(['default', 'coalesce', 'required', 'ternary']);
/** A format that copies its arguments without looking into them. */
const PLAIN_FORMAT = /^(?:[^%]|%[svd%])*$/;
const JSON_STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/g;

/**
 * Keeps data from being read as YAML. A template prints a placeholder for each string of its data, and `restore`
 * puts the strings back once the output has been parsed. Functions still see the real text.
 *
 * A bare string is data. Only `Markup` is printed as it is: literals, and what is computed without any data string.
 */
export class TextGuard implements TextHandling {
  readonly #prefix = `x${randomUUID().slice(-12)}`;
  readonly #pattern = new RegExp(`(["']?)${this.#prefix}(\\d+)x(\\1)`, 'g');
  /** `quoted` is what the function printed, for places where its quotes are not YAML's, as in a block scalar. */
  readonly #held: { text: string; quoted?: string }[] = [];

  literal(text: string): Markup {
    return new Markup(text);
  }

  call(name: string, run: TemplateFunctions[string], args: unknown[]): unknown {
    const result = run(...args.map(unwrap));
    if (typeof result !== 'string') return result;
    if (!args.some(holdsData)) return new Markup(result);
    if (CHOOSERS.has(name)) return args.includes(result) ? result : args.find((arg) => unwrap(arg) === result);
    const guarded = this.#guardedResult(name, run, args, result);
    return guarded === undefined ? result : new Markup(result, guarded);
  }

  print(value: unknown): string {
    if (value instanceof Markup) return value.guarded ?? value.text;
    return value !== '' && holdsData(value) ? this.#hold(display(value)) : display(value);
  }

  restore(value: unknown): unknown {
    if (typeof value === 'string') return this.#restoreText(value);
    if (Array.isArray(value)) return value.map((item) => this.restore(item));
    if (!isRecord(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [this.#restoreText(key), this.restore(item)]));
  }

  /** For the functions that lay out YAML: their result with placeholders. Any other's result is data. */
  #guardedResult(name: string, run: TemplateFunctions[string], args: unknown[], result: string): string | undefined {
    const [first, second] = args;
    const withPlaceholders = () => run(...args.map((arg) => (holdsData(arg) ? this.print(arg) : unwrap(arg))));
    switch (name) {
      case 'quote':
      case 'squote':
        return args.length === 1 ? this.#holdQuoted(display(unwrap(first)), result) : undefined;
      case 'toJson':
        return result.replace(JSON_STRING, (quoted) => this.#holdQuoted(JSON.parse(quoted) as string, quoted));
      case 'toYaml': {
        // A collection is escaped already. A lone string is not safe, since a block scalar depends on its indentation.
        const text = unwrap(first);
        return typeof text === 'string' ? this.#holdQuoted(text, JSON.stringify(text)) : result;
      }
      case 'indent':
      case 'nindent':
        return String(run(first, typeof second === 'string' ? this.#holdLines(second) : this.print(second)));
      case 'trim':
        return first instanceof Markup ? this.print(first).trim() : undefined;
      case 'printf':
        return first instanceof Markup && !holdsData(first) && PLAIN_FORMAT.test(first.text)
          ? String(withPlaceholders())
          : undefined;
      default:
        return undefined;
    }
  }

  #hold(text: string, quoted?: string): string {
    return `${this.#prefix}${this.#held.push({ text, quoted }) - 1}x`;
  }

  #holdQuoted(text: string, quoted: string): string {
    const mark = quoted.charAt(0);
    return mark + this.#hold(text, quoted) + mark;
  }

  /** Line by line, so that a block scalar indents and chomps the text as it would without placeholders. */
  #holdLines(text: string): string {
    return text.replace(/[^\n]+/g, (line) => this.#hold(line));
  }

  #restoreText(scalar: string): string {
    if (!scalar.includes(this.#prefix)) return scalar;
    return scalar.replace(this.#pattern, (_, mark: string, index: string) => {
      const { text = '', quoted } = this.#held[Number(index)] ?? {};
      return mark && quoted?.startsWith(mark) ? quoted : mark + text + mark;
    });
  }
}

function holdsData(value: unknown): boolean {
  if (value instanceof Markup) return value.guarded !== undefined;
  if (Array.isArray(value)) return value.some(holdsData);
  return typeof value === 'string' || (isRecord(value) && Object.keys(value).length > 0);
}
