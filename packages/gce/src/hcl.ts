/** Source text that is written as it is. */
export class Expression {
  constructor(readonly source: string) {}
}

/** The `{ "key" = value }` of an argument. */
export class MapValue {
  constructor(readonly entries: [string, Value][]) {}
}

/** Nested blocks of one type. */
export class Blocks {
  constructor(readonly bodies: readonly Body[] = []) {}
}

type Value = string | number | boolean | string[] | Expression;
type Body = Record<string, Value | MapValue | Blocks | undefined>;

/** A line `name = value`, or finished lines. */
type Row = { name: string; value: Value } | string[];

const ESCAPES: Record<string, string> = { '\\': '\\\\', '"': '\\"', '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Laid out as `tofu fmt` lays it out, with everything sorted by name. */
export function resourceText(type: string, label: string, body: Body): string {
  return `${braced(`resource ${quoted(type)} ${quoted(label)}`, bodyRows(body)).join('\n')}\n`;
}

function quoted(text: string): string {
  const unicode = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const escaped = text
    .replace(/[\\"\p{Cc}]/gu, (character) => ESCAPES[character] ?? unicode(character))
    // In "$$${" HCL would not find the escape, so earlier signs are spelt as code points.
    .replace(
      /([$%]*)([$%])\{/g,
      (_, earlier: string, sign: string) => `${earlier.replace(/./g, unicode)}${sign}${sign}{`,
    );
  return `"${escaped}"`;
}

function bodyRows(body: Body): Row[] {
  return Object.keys(body)
    .sort()
    .flatMap((name): Row[] => {
      const value = body[name];
      if (value instanceof Blocks) return value.bodies.map((inner) => braced(name, bodyRows(inner)));
      if (!(value instanceof MapValue)) return value === undefined ? [] : [{ name, value }];
      const entries = value.entries.toSorted(([a], [b]) => (a < b ? -1 : 1));
      return [
        braced(
          `${name} =`,
          entries.map(([key, inner]) => ({ name: quoted(key), value: inner })),
        ),
      ];
    });
}

/** The equals signs of consecutive one-line arguments line up. */
function braced(head: string, rows: Row[]): string[] {
  const lines: string[] = [];
  let run: { name: string; value: Value }[] = [];
  for (const row of [...rows, []]) {
    if (!Array.isArray(row)) run.push(row);
    else {
      const column = Math.max(...run.map(({ name }) => widthOf(name)));
      lines.push(
        ...run.map(({ name, value }) => `${name}${' '.repeat(column - widthOf(name))} = ${valueText(value)}`),
        ...row,
      );
      run = [];
    }
  }
  return [`${head} {`, ...lines.map((line) => `  ${line}`), '}'];
}

function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : [...new Intl.Segmenter().segment(text)].length;
}

function valueText(value: Value): string {
  if (value instanceof Expression) return value.source;
  if (Array.isArray(value)) return `[${value.map(quoted).join(', ')}]`;
  return typeof value === 'string' ? quoted(value) : String(value);
}
