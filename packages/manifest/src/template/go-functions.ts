import { fieldAt, isRecord } from '@davit/api';
import { printf } from './printf.ts';
import {
  asInteger,
  asString,
  compareText,
  display,
  isNil,
  isTrue,
  type TemplateFunctions,
  typeName,
  withFixedArity,
} from './values.ts';

/** What every Go template has. `and` and `or` stop early, so the execution itself provides them. */
export const goFunctions: TemplateFunctions = {
  ...withFixedArity({
    not: (value) => !isTrue(value),
    len: lengthOf,
    ne: (a, b) => !equals(a, b),
    lt: (a, b) => compare(a, b) < 0,
    le: (a, b) => compare(a, b) <= 0,
    gt: (a, b) => compare(a, b) > 0,
    ge: (a, b) => compare(a, b) >= 0,
  }),
  eq: (first, ...others) => {
    if (others.length === 0) throw new Error('there is nothing to compare with');
    return others.some((other) => equals(first, other));
  },
  index: (collection, ...keys) => keys.reduce(itemOf, collection),
  print: (...args) => args.map((arg, at) => (at > 0 && isSpaced(args[at - 1], arg) ? ' ' : '') + display(arg)).join(''),
  println: (...args) => `${args.map(display).join(' ')}\n`,
  printf,
};

function isSpaced(left: unknown, right: unknown): boolean {
  return typeof left !== 'string' && typeof right !== 'string';
}

function lengthOf(value: unknown): number {
  if (typeof value === 'string') return Buffer.byteLength(value);
  if (Array.isArray(value) || isRecord(value)) return Object.keys(value).length;
  throw new Error(`${typeName(value)} has no length`);
}

function equals(a: unknown, b: unknown): boolean {
  if (isNil(a) || isNil(b)) return isNil(a) && isNil(b);
  if (typeof a !== typeof b || typeof a === 'object') throw incomparable(a, b);
  return a === b;
}

function compare(a: unknown, b: unknown): number {
  if (typeof a === 'number' && typeof b === 'number') return a - b;
  if (typeof a === 'string' && typeof b === 'string') return compareText(a, b);
  throw incomparable(a, b);
}

function incomparable(a: unknown, b: unknown): Error {
  return new Error(`cannot compare ${typeName(a)} with ${typeName(b)}`);
}

function itemOf(collection: unknown, key: unknown): unknown {
  if (isRecord(collection)) return fieldAt(collection, asString(key));
  if (!Array.isArray(collection)) throw new Error(`cannot index ${typeName(collection)}`);
  const position = asInteger(key);
  if (position < 0 || position >= collection.length) throw new Error('the index is out of range');
  return collection[position];
}
