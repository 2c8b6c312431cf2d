import { isRecord } from '@davit/api';

/** The piped value comes last. What a function throws is shown to the user, so it never holds an argument. */
export type TemplateFunctions = Record<string, (...args: unknown[]) => unknown>;

/** A string whose punctuation is the template's own, and so may shape the YAML around it. */
export class Markup {
  readonly text: string;
  /** `text` made safe to print. Absent where there is no data in it. */
  readonly guarded: string | undefined;

  constructor(text: string, guarded?: string) {
    this.text = text;
    this.guarded = guarded;
  }
}

export function unwrap(value: unknown): unknown {
  return value instanceof Markup ? value.text : value;
}

export function isNil(value: unknown): value is null | undefined {
  return value === null || value === undefined;
}

export function isTrue(wrapped: unknown): boolean {
  const value = unwrap(wrapped);
  if (Array.isArray(value)) return value.length > 0;
  return isRecord(value) ? Object.keys(value).length > 0 : Boolean(value);
}

export function sortedEntries(record: Record<string, unknown>): [string, unknown][] {
  return Object.entries(record).sort(([a], [b]) => compareText(a, b));
}

/** In the order of UTF-8 bytes, as Go has it. */
export function compareText(a: string, b: string): number {
  return Buffer.compare(Buffer.from(a), Buffer.from(b));
}

const ITEM_SIZE = 32;
const knownSizes = new WeakMap<object, number>();

/** Roughly the memory that printing the value takes. A part that it holds twice counts twice. */
export function sizeOf(wrapped: unknown): number {
  const value = unwrap(wrapped);
  if (typeof value !== 'object' || value === null) return typeof value === 'string' ? value.length : 0;
  const size =
    knownSizes.get(value) ?? Object.values(value).reduce((sum: number, item) => sum + ITEM_SIZE + sizeOf(item), 0);
  knownSizes.set(value, size);
  return size;
}

/** Go's `%v`. Whole numbers print as integers, never as Helm's `1e+06`. */
export function display(value: unknown): string {
  if (isNil(value)) return '<nil>';
  if (Array.isArray(value)) return `[${value.map(display).join(' ')}]`;
  if (!isRecord(value)) return String(value as string | number | boolean);
  return `map[${sortedEntries(value)
    .map(([key, item]) => `${key}:${display(item)}`)
    .join(' ')}]`;
}

export function typeName(wrapped: unknown): string {
  const value = unwrap(wrapped);
  if (isNil(value)) return 'a missing value';
  if (Array.isArray(value)) return 'a list';
  return isRecord(value) ? 'a map' : `a ${typeof value}`;
}

export function asString(value: unknown): string {
  if (typeof value !== 'string') throw new Error(`expected a string, got ${typeName(value)}`);
  return value;
}

export function asInteger(value: unknown): number {
  if (typeof value !== 'number' || !Number.isInteger(value))
    throw new Error(`expected an integer, got ${typeName(value)}`);
  return value;
}

/** Makes each function refuse any other number of arguments than it declares. */
export function withFixedArity(functions: TemplateFunctions): TemplateFunctions {
  return Object.fromEntries(
    Object.entries(functions).map(([name, run]) => [
      name,
      (...args: unknown[]) => {
        if (args.length !== run.length)
          throw new Error(`wrong number of arguments: want ${run.length}, got ${args.length}`);
        return run(...args);
      },
    ]),
  );
}
