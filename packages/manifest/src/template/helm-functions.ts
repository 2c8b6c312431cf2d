import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '@davit/api';
import { toYaml } from '../yaml/index.ts';
import { goQuote } from './printf.ts';
import {
  asInteger,
  asString,
  display,
  isNil,
  isTrue,
  sortedEntries,
  type TemplateFunctions,
  typeName,
  withFixedArity,
} from './values.ts';

const MAX_INDENT = 1000;

/** The commonly used part of Helm's functions, with Helm's argument order and conversions. */
export const helmFunctions: TemplateFunctions = {
  default: (fallback, given) => (isTrue(given) ? given : fallback),
  coalesce: (...values) => values.find(isTrue),
  quote: (...values) => texts(values).map(goQuote).join(' '),
  squote: (...values) =>
    texts(values)
      .map((text) => `'${text}'`)
      .join(' '),
  add: (...values) => values.map(toInteger).reduce((sum, value) => sum + value, 0),
  mul: (...values) => values.map(toInteger).reduce((product, value) => product * value, 1),
  list: (...items) => items,
  dict: (...pairs) =>
    Object.fromEntries(
      pairs.flatMap((key, at) => (at % 2 ? [] : [[display(key), at + 1 < pairs.length ? pairs[at + 1] : '']])),
    ),
  ...withFixedArity({
    empty: (value) => !isTrue(value),
    required: (message, value) => (isNil(value) || value === '' ? fail(message) : value),
    fail,
    ternary: (yes, no, condition) => {
      if (typeof condition !== 'boolean') throw new Error(`expected a boolean, got ${typeName(condition)}`);
      return condition ? yes : no;
    },

    indent,
    nindent: (width, text) => `\n${indent(width, text)}`,
    upper: (text) => inCase(text, (letter) => letter.toUpperCase()),
    lower: (text) => inCase(text, (letter) => (letter === 'İ' ? 'i' : letter.toLowerCase())),
    trim: (text) => trim(asString(text)),
    trimPrefix: (prefix, text) => asString(text).slice(hasPrefix(prefix, text) ? asString(prefix).length : 0),
    trimSuffix: (suffix, text) =>
      asString(text).slice(0, hasSuffix(suffix, text) && suffix ? -asString(suffix).length : undefined),
    trunc: (length, text) =>
      asInteger(length) < 0 ? asString(text).slice(asInteger(length)) : asString(text).slice(0, asInteger(length)),
    replace: (from, to, text) => (from === '' ? ['', ...split(from, text), ''] : split(from, text)).join(asString(to)),
    contains: (part, text) => asString(text).includes(asString(part)),
    hasPrefix,
    hasSuffix,
    splitList: split,
    join: (separator, items) => texts([items].flat()).join(asString(separator)),

    toString: (value: unknown) => display(value),
    int: toInteger,
    int64: toInteger,
    sub: (a, b) => toInteger(a) - toInteger(b),
    div: (a, b) => (toInteger(b) === 0 ? fail('division by zero') : Math.trunc(toInteger(a) / toInteger(b))),

    b64enc: (text) => Buffer.from(asString(text)).toString('base64'),
    b64dec: (text) => {
      const packed = asString(text).replace(/[\r\n]/g, '');
      if (packed.length % 4 !== 0 || !/^[A-Za-z\d+/]*={0,2}$/.test(packed)) fail('the text is not base64');
      return Buffer.from(packed, 'base64').toString();
    },
    sha256sum: (text) => createHash('sha256').update(asString(text)).digest('hex'),
    toYaml: (value) => toYaml(value ?? null, { sortKeys: true }).replace(/\n$/, ''),
    toJson,

    hasKey: (map, key) => {
      if (!isNil(map) && !isRecord(map)) throw new Error(`expected a map, got ${typeName(map)}`);
      return Object.hasOwn(map ?? {}, asString(key));
    },
    has: (wanted, items) => {
      if (!isNil(items) && !Array.isArray(items)) throw new Error(`expected a list, got ${typeName(items)}`);
      return (items ?? []).some((item) => isDeepStrictEqual(item, wanted));
    },
  }),
};

function fail(message: unknown): never {
  throw new Error(asString(message));
}

function texts(values: unknown[]): string[] {
  return values.filter((value) => !isNil(value)).map(display);
}

function hasPrefix(prefix: unknown, text: unknown): boolean {
  return asString(text).startsWith(asString(prefix));
}

function hasSuffix(suffix: unknown, text: unknown): boolean {
  return asString(text).endsWith(asString(suffix));
}

function split(separator: unknown, text: unknown): string[] {
  return separator === '' ? Array.from(asString(text)) : asString(text).split(asString(separator));
}

/** Go changes each letter alone, and into one letter: ß stays. */
function inCase(text: unknown, change: (letter: string) => string): string {
  return asString(text).replace(/[ -~]+|./gsu, (part) => (change(part).length === part.length ? change(part) : part));
}

/** Go's white space has U+0085, and not the byte order mark. */
function trim(text: string): string {
  const isSpace = (at: number) => /\p{White_Space}/u.test(text.charAt(at));
  let [start, end] = [0, text.length];
  while (start < end && isSpace(start)) start++;
  while (start < end && isSpace(end - 1)) end--;
  return text.slice(start, end);
}

function indent(width: unknown, text: unknown): string {
  if (asInteger(width) < 0 || asInteger(width) > MAX_INDENT) fail(`the width must be from 0 to ${MAX_INDENT}`);
  const margin = ' '.repeat(asInteger(width));
  return margin + asString(text).replaceAll('\n', `\n${margin}`);
}

/** Whatever is not a whole number in Go's notation counts as 0. */
function toInteger(value: unknown): number {
  if (typeof value === 'number' || typeof value === 'boolean') return Math.trunc(Number(value));
  const [, sign, digits] =
    (typeof value === 'string' &&
      /^([-+]?)(0x[\da-f]+|0[bo]\d+|\d+)(?:\.0+)?$/i.exec(value.replace(/(?<=\w)_(?=[\da-f])/gi, ''))) ||
    [];
  return (sign === '-' ? -1 : 1) * Number(digits?.replace(/^0(?=\d)/, '0o')) || 0;
}

/** As Go writes it: keys sorted, and the characters that matter to HTML escaped. */
export function toJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(toJson).join(',')}]`;
  if (isRecord(value))
    return `{${sortedEntries(value)
      .map(([key, item]) => `${toJson(key)}:${toJson(item)}`)
      .join(',')}}`;
  return JSON.stringify(value ?? null).replace(
    /[<>&\u2028\u2029]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
