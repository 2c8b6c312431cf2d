import { asInteger, asString, display, typeName } from './values.ts';

const ESCAPES: Record<string, string> = {
  '\x07': 'a',
  '\b': 'b',
  '\f': 'f',
  '\n': 'n',
  '\r': 'r',
  '\t': 't',
  '\v': 'v',
  '"': '"',
  '\\': '\\',
};
const RADIX: Record<string, number> = { d: 10, b: 2, o: 8, x: 16, X: 16 };

/** Go's `%q`. */
export function goQuote(text: string): string {
  const escaped = text.replace(/["\\]|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu, (character) => {
    const code = character.codePointAt(0) ?? 0;
    const [prefix, width] = code < 0x80 ? ['x', 2] : code < 0x10000 ? ['u', 4] : ['U', 8];
    return `\\${ESCAPES[character] ?? prefix + code.toString(16).padStart(width, '0')}`;
  });
  return `"${escaped}"`;
}

/** Where Go would print a complaint such as `%!d(string=x)` into the manifest, this fails. */
export function printf(format: unknown, ...args: unknown[]): string {
  let used = 0;
  const text = asString(format).replace(
    /%([-+0]*)(\d{0,3})(?:\.(\d{1,2}))?(.?)/gs,
    (_, flags: string, width: string, precision: string | undefined, verb: string) => {
      if (verb === '%') return '%';
      if (used >= args.length) throw new Error('the format needs more arguments');
      const value = args[used++];
      const body = formatVerb(verb, value, precision === undefined ? undefined : Number(precision));
      const signed = flags.includes('+') && verb !== 'v' && typeof value === 'number' && value >= 0 ? `+${body}` : body;
      return pad(signed, flags, Number(width), typeof value === 'number');
    },
  );
  if (used < args.length) throw new Error('the format has too many arguments');
  return text;
}

function formatVerb(verb: string, value: unknown, precision: number | undefined): string {
  const cut = (text: string) => (precision === undefined ? text : Array.from(text).slice(0, precision).join(''));
  if (verb === 'v' && typeof value === 'string') return cut(value);
  if (verb === 'v' || (verb === 't' && typeof value === 'boolean')) return display(value);
  if (verb === 's') return cut(Array.isArray(value) ? display(value) : asString(value));
  if (verb === 'q') return goQuote(cut(asString(value)));
  if (verb === 'f' && typeof value === 'number') return value.toFixed(precision ?? 6);
  const radix = RADIX[verb];
  if (radix === undefined) throw new Error(`the format has a verb that cannot print ${typeName(value)}`);
  const digits =
    radix === 16 && typeof value === 'string'
      ? Buffer.from(value).subarray(0, precision).toString('hex')
      : asInteger(value)
          .toString(radix)
          .replace(/\w+/, (magnitude) => magnitude.padStart(precision ?? 0, '0'));
  return verb === 'X' ? digits.toUpperCase() : digits;
}

/** Go counts characters, and puts zeros after a number's sign. */
function pad(text: string, flags: string, width: number, isNumber: boolean): string {
  const missing = width === 0 ? 0 : Math.max(0, width - Array.from(text).length);
  if (flags.includes('-')) return text + ' '.repeat(missing);
  if (!flags.includes('0')) return ' '.repeat(missing) + text;
  const sign = (isNumber && /^[-+]/.exec(text)?.[0]) || '';
  return sign + '0'.repeat(missing) + text.slice(sign.length);
}
