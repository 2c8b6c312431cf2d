import { DavitError, isRecord } from '@davit/api';
import * as z from 'zod';
import { type Document, readDocuments } from '../yaml/documents.ts';
import type { Path } from '../yaml/value-builder.ts';
import { Findings } from './findings.ts';

type Schema = z.core.$ZodType;

const TYPE_WORDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
};

/**
 * Reads one YAML or JSON document as Go reads it into a struct: keys in any letter case, numbers as text where text
 * is wanted, null and "" as absent. A faulty field is reported and then read as empty, so that the caller's own
 * rules can still run. `value` is absent only where the text is not a mapping at all.
 */
export function readFields<T>(
  text: string,
  schema: z.ZodType<T>,
): { value?: T; written?: unknown; findings: Findings } {
  const lineIn = (place: string) => Number(/^:(\d+)/.exec(place)?.[1]) || undefined;
  const refusal = (message: string, line?: number) => {
    const findings = new Findings(() => line);
    findings.error([], message);
    return { findings };
  };
  let documents: Document[];
  try {
    documents = readDocuments(text, '', { isText: (path) => schemaAt(schema, path) instanceof z.ZodString });
  } catch (error) {
    if (!(error instanceof DavitError)) throw error;
    return refusal(error.message.replace(/^:\d+: /, ''), lineIn(error.message));
  }
  const [document, second] = documents;
  if (!document) return refusal('the file is empty');
  if (second) return refusal('a second document starts here; the file must hold one', lineIn(second.placeOf([])));
  if (!isRecord(document.value)) return refusal('the file must hold a mapping of fields', 1);
  const findings = new Findings((path) => lineIn(document.placeOf(path)));
  return { value: conform(schema, document.value, [], findings) as T, written: document.value, findings };
}

function conform(schema: Schema, given: unknown, path: Path, findings: Findings): unknown {
  const inner = unwrapped(schema);
  const fault = (message: string) => {
    findings.error(path, message);
    return emptyValue(inner);
  };
  if (inner instanceof z.ZodObject) {
    return isRecord(given) ? conformObject(inner, given, path, findings) : fault('must be a mapping');
  }
  if (inner instanceof z.ZodRecord) {
    if (!isRecord(given)) return fault('must be a mapping');
    const entry = (key: string) => [key, conform(inner.valueType, given[key] ?? '', [...path, key], findings)];
    return Object.fromEntries(Object.keys(given).map(entry));
  }
  if (inner instanceof z.ZodArray) {
    if (!Array.isArray(given)) return fault('must be a list');
    const items = given.map((item, index) => conform(inner.element, item, [...path, index], findings));
    const issue = z.safeParse(inner, items).error?.issues.find((found) => found.path.length === 0);
    if (issue) findings.error(path, explain(issue));
    return items;
  }
  const wantsText = inner instanceof z.ZodString && (typeof given === 'number' || typeof given === 'boolean');
  const { data, error } = z.safeParse(inner, wantsText ? String(given) : given);
  return error ? fault(error.issues.map(explain).join('; ')) : data;
}

function conformObject(schema: z.ZodObject, given: Record<string, unknown>, path: Path, findings: Findings): unknown {
  const fields = new Map<string, unknown>();
  const others: [string, unknown][] = [];
  for (const [key, value] of Object.entries(given)) {
    const name = fieldName(schema, key);
    if (name) fields.set(name, value);
    else if (schema.def.catchall) others.push([key, value]);
    else findings.warn([...path, key], 'this field is unknown, and is ignored');
  }
  const known = Object.entries<Schema>(schema.shape).map(([name, field]) => {
    const value = fields.get(name) ?? '';
    if (value !== '') return [name, conform(field, value, [...path, name], findings)] as const;
    const absent = z.safeParse(field, undefined);
    if (!absent.success) findings.error([...path, name], 'is required');
    return [name, absent.success ? absent.data : emptyValue(field)] as const;
  });
  return Object.fromEntries([...known.filter(([, value]) => value !== undefined), ...others]);
}

function emptyValue(schema: Schema): unknown {
  const absent = z.safeParse(schema, undefined);
  if (absent.success) return absent.data;
  if (schema instanceof z.ZodObject) {
    return Object.fromEntries(Object.entries<Schema>(schema.shape).map(([name, field]) => [name, emptyValue(field)]));
  }
  if (schema instanceof z.ZodArray) return [];
  if (schema instanceof z.ZodRecord) return {};
  if (schema instanceof z.ZodNumber) return 0;
  return schema instanceof z.ZodBoolean ? false : '';
}

function explain(issue: z.core.$ZodIssue): string {
  if (issue.code === 'invalid_type') return `must be ${TYPE_WORDS[issue.expected] ?? issue.expected}`;
  if (issue.code === 'invalid_value') return `must be ${issue.values.map(String).join(' or ')}`;
  if (issue.code !== 'too_small' && issue.code !== 'too_big') return issue.message;
  const bound = issue.code === 'too_small' ? `at least ${issue.minimum}` : `at most ${issue.maximum}`;
  if (issue.origin === 'array') return `must have ${bound} ${bound.endsWith(' 1') ? 'entry' : 'entries'}`;
  return issue.origin === 'string' ? `must have ${bound} characters` : `must be ${bound}`;
}

function schemaAt(root: Schema, path: Path): Schema | undefined {
  return path.reduce<Schema | undefined>((schema, step) => {
    if (schema instanceof z.ZodArray) return unwrapped(schema.element);
    if (schema instanceof z.ZodRecord) return unwrapped(schema.valueType);
    if (!(schema instanceof z.ZodObject)) return undefined;
    const name = fieldName(schema, String(step));
    return name === undefined ? undefined : unwrapped(schema.shape[name] as Schema);
  }, root);
}

function fieldName(schema: z.ZodObject, key: string): string | undefined {
  return Object.keys(schema.shape).find((name) => name.toLowerCase() === key.toLowerCase());
}

function unwrapped(schema: Schema): Schema {
  const wraps = schema instanceof z.ZodOptional || schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault;
  return wraps ? unwrapped(schema.unwrap()) : schema;
}
