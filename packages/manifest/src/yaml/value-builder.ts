import { isRecord } from '@davit/api';
import { EVENT_ID, type Event, getScalarValue, SCALAR_STYLE, type ScalarEvent } from 'js-yaml';
import { type EventStream, lineAt, MAX_DEPTH, type Refuse, TOO_DEEP } from './events.ts';
import { resolvePlain } from './scalars.ts';

/** What the aliases of one file may add to it, counting a character as 1 and a value as `VALUE_WEIGHT`. */
const MAX_ALIAS_GROWTH = 32_000_000;
const VALUE_WEIGHT = 32;
/** Schemas in CRDs give the limits of int64 here, and Kubernetes itself rounds them to floats. */
const FLOAT_FIELDS = new Set(['maximum', 'minimum']);

export type Path = readonly PropertyKey[];

export interface BuildOptions {
  refuse: Refuse;
  /** Shared by the documents of a file. */
  aliases: { growth: number };
  /** Where an unquoted scalar stays the text that was written. */
  isText?: (path: Path) => boolean;
  /** Told where each key and item starts. */
  onEntry?: (path: Path, offset: number) => void;
}

/** Turns parser events into plain JSON data. No two places in the result share an object. */
export class ValueBuilder {
  readonly #stream: EventStream;
  readonly #options: BuildOptions;
  readonly #anchors = new Map<string, { value: unknown; weight: number }>();
  readonly #path: (string | number)[] = [];
  #next = 0;
  #offset = 0;
  #weight = 0;

  constructor(stream: EventStream, options: BuildOptions) {
    this.#stream = stream;
    this.#options = options;
  }

  documents(): unknown[] {
    const values: unknown[] = [];
    while (this.#stream.events[this.#next++]) {
      while (this.#hasMore()) values.push(this.#value());
    }
    return values;
  }

  /** Steps over the end of the collection when it has no more. */
  #hasMore(): boolean {
    const event = this.#stream.events[this.#next];
    if (event && event.type !== EVENT_ID.POP) {
      this.#offset = Math.max(this.#offset, offsetOf(event));
      return true;
    }
    this.#next++;
    return false;
  }

  #value(isKey = false): unknown {
    const event = this.#stream.events[this.#next++];
    if (!event || event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) return null;
    this.#offset = Math.max(this.#offset, offsetOf(event));
    const anchor = event.anchorStart < 0 ? undefined : this.#stream.source.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) return this.#alias(anchor ?? '');

    const before = this.#weight;
    this.#weight += VALUE_WEIGHT;
    let value: unknown;
    if (event.type === EVENT_ID.SCALAR) value = this.#scalar(event, isKey);
    else value = event.type === EVENT_ID.MAPPING ? this.#mapping() : this.#sequence();
    if (anchor !== undefined) this.#anchors.set(anchor, { value, weight: this.#weight - before });
    return value;
  }

  #alias(name: string): unknown {
    const target = this.#anchors.get(name);
    if (!target) this.#refuse('this alias has no finished anchor above it; quote a value that starts with "*"');
    this.#weight += target.weight;
    this.#options.aliases.growth += target.weight;
    if (this.#options.aliases.growth > MAX_ALIAS_GROWTH) {
      this.#refuse(
        `aliases expand to more than ${MAX_ALIAS_GROWTH / VALUE_WEIGHT} values or ${MAX_ALIAS_GROWTH / 1e6} MB`,
      );
    }
    return this.#copy(target.value, this.#path.length);
  }

  #copy(value: unknown, depth: number): unknown {
    if (depth > MAX_DEPTH) this.#refuse(TOO_DEEP);
    if (Array.isArray(value)) return value.map((item) => this.#copy(item, depth + 1));
    if (!isRecord(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.#copy(item, depth + 1)]));
  }

  #scalar(event: ScalarEvent, isKey: boolean): unknown {
    const text = scalarText(this.#stream.source, event);
    this.#weight += text.length;
    if (event.tagStart >= 0) {
      const tag = this.#stream.source.slice(event.tagStart, event.tagEnd);
      if (tag === '!!binary') return Buffer.from(text, 'base64').toString();
      if (!/^!!(int|float|bool|null)$/.test(tag)) return text;
    } else if (event.style !== SCALAR_STYLE.PLAIN) return text;

    const value = resolvePlain(text);
    if (typeof value === 'string' || value === null) return value;
    if (!isKey && this.#options.isText?.(this.#path)) return text;
    if (Number.isNaN(value)) this.#refuse('infinity and NaN have no JSON form; quote the value if it is text');
    if (typeof value !== 'bigint' || isKey) return value;
    if (FLOAT_FIELDS.has(String(this.#path.at(-1)))) return Number(value);
    return this.#refuse('this integer is above 2^53 and would be rounded; quote it if it is text');
  }

  #sequence(): unknown[] {
    const items: unknown[] = [];
    while (this.#hasMore()) items.push(this.#entry(items.length));
    return items;
  }

  #mapping(): Record<string, unknown> {
    const record: Record<string, unknown> = {};
    while (this.#hasMore()) {
      const event = this.#stream.events[this.#next];
      const key = this.#value(true);
      if (typeof key === 'object')
        this.#refuse(key ? 'a key must be text; is this a template ("{{")?' : 'a key is empty or null');
      if (key === '<<' && event?.type === EVENT_ID.SCALAR && event.style === SCALAR_STYLE.PLAIN) this.#merge(record);
      else {
        const name = String(key as string | number | bigint | boolean);
        setField(record, name, this.#entry(name));
      }
    }
    return record;
  }

  /** As in kubectl, a merge overwrites the keys above it, and the first of several sources wins. */
  #merge(record: Record<string, unknown>): void {
    for (const source of [this.#value()].flat().reverse()) {
      if (!isRecord(source)) this.#refuse('"<<" needs a mapping or a list of mappings');
      for (const [key, value] of Object.entries(source)) setField(record, key, value);
    }
  }

  #entry(step: string | number): unknown {
    this.#path.push(step);
    this.#options.onEntry?.(this.#path, this.#offset);
    const value = this.#value();
    this.#path.pop();
    return value;
  }

  #refuse(cause: string): never {
    return this.#options.refuse(lineAt(this.#stream.source, this.#offset), cause);
  }
}

/** js-yaml drops the blank lines that follow an escaped line break. Each stands for a newline. */
function scalarText(source: string, event: ScalarEvent): string {
  const written = event.style === SCALAR_STYLE.DOUBLE_QUOTED ? source.slice(event.valueStart, event.valueEnd) : '';
  if (!/\\\n[ \t]*\n/.test(written)) return getScalarValue(source, event);
  const explicit = written.replace(/\\\n((?:[ \t]*\n)+)|\\./gs, (escape, blanks?: string) =>
    blanks ? `${blanks.replace(/[ \t]*\n/g, '\\n')}\\\n` : escape,
  );
  return getScalarValue(explicit, { ...event, valueStart: 0, valueEnd: explicit.length });
}

function offsetOf(event: Event): number {
  if (event.type === EVENT_ID.SCALAR) return event.valueStart;
  if (event.type === EVENT_ID.ALIAS) return event.anchorStart;
  return 'start' in event ? event.start : -1;
}

function setField(record: Record<string, unknown>, key: string, value: unknown): void {
  if (key !== '__proto__') record[key] = value;
  else Object.defineProperty(record, key, { value, enumerable: true, writable: true, configurable: true });
}
