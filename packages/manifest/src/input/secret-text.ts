import { DavitError, MASK } from '@davit/api';
import { EVENT_ID, getScalarValue, SCALAR_STYLE, type ScalarEvent } from 'js-yaml';
import { lineAt, readEvents } from '../yaml/events.ts';

/** `user:password@` in any URL, and a lone token in an HTTP one. An unescaped slash in the password is allowed for. */
const URL_CREDENTIALS =
  /(?<=:\/\/)(?:[^\s/:@]*:(?!\d+[/"',])[^\s/]*\/[^\s"',]*|[^\s/:]*:[^\s/]*|(?<=https?:\/\/)[^\s/]+|•+#\d+)@/gi;
const COMMENTED_FIELD = /(?:^|\s)#[#\s-]*([\w-]+): +(\S.*)$/dgm;
const NUMBERED_MASK = new RegExp(`^${MASK}#(\\d+)$`);

interface Span {
  start: number;
  end: number;
  /** Where the span is a whole scalar, less its quotes. */
  scalar?: { style: ScalarEvent['style']; value: string };
}

/** `replacement` takes the place of the credentials and their `@`. */
export function replaceUrlCredentials(text: string, replacement: string): string {
  return text.replace(URL_CREDENTIALS, () => replacement);
}

/**
 * Masks the values of the keys that match, and credentials in URLs, and leaves every other character alone. Masks
 * are numbered, so that each still stands for its own value after lines have been moved or deleted.
 */
export function maskInput(text: string, file: string, secretKeys: RegExp): string {
  return secretSpans(text, file, secretKeys).reduceRight(
    (masked, { start, end }, index) => `${masked.slice(0, start)}${MASK}#${index + 1}${masked.slice(end)}`,
    text,
  );
}

/** Puts the stored values in place of their masks, but only where a value would be masked again. */
export function unmaskInput(edited: string, stored: string, file: string, secretKeys: RegExp): string {
  const originals = secretSpans(stored, file, secretKeys);
  const restorations = secretSpans(edited, file, secretKeys).flatMap((span) => {
    const number = NUMBERED_MASK.exec(edited.slice(span.start, span.end))?.[1];
    const original = originals[Number(number) - 1];
    return original ? [restoration(span, original, stored)] : [];
  });
  const stray = [...edited.matchAll(new RegExp(MASK, 'g'))].find(
    ({ index }) => !restorations.some(({ start, end }) => index >= start && index < end),
  );
  if (stray) {
    const cause = 'this mask stands for no stored secret; replace all of it with the value';
    throw new DavitError('invalid-input', `${file}:${lineAt(edited, stray.index)}: ${cause}`);
  }
  return restorations.reduceRight(
    (whole, { start, end, text }) => whole.slice(0, start) + text + whole.slice(end),
    edited,
  );
}

function restoration({ start, end, scalar }: Span, original: Span, stored: string) {
  const written = stored.slice(original.start, original.end);
  if (!scalar || scalar.style === original.scalar?.style) return { start, end, text: written };
  const value = original.scalar?.value ?? written;
  const quoted = scalar.style === SCALAR_STYLE.SINGLE_QUOTED || scalar.style === SCALAR_STYLE.DOUBLE_QUOTED;
  if (quoted) return { start: start - 1, end: end + 1, text: JSON.stringify(value) };
  return { start, end, text: scalar.style === SCALAR_STYLE.PLAIN ? JSON.stringify(value) : value.trim() };
}

function secretSpans(text: string, file: string, secretKeys: RegExp): Span[] {
  const inComments = [...text.matchAll(COMMENTED_FIELD)].flatMap(({ 1: key = '', indices }) => {
    const [start = 0, end = 0] = indices?.[2] ?? [];
    return secretKeys.test(key) ? [{ start, end }] : [];
  });
  const inUrls = [...text.matchAll(URL_CREDENTIALS)].map(({ index, 0: match }) => ({
    start: index,
    end: index + match.length - 1,
  }));
  const spans: Span[] = [];
  for (const span of [...secretScalars(text, file, secretKeys), ...inComments, ...inUrls]) {
    if (spans.every(({ start, end }) => span.end <= start || span.start >= end)) spans.push(span);
  }
  return spans.sort((a, b) => a.start - b.start);
}

function secretScalars(text: string, file: string, secretKeys: RegExp): Span[] {
  const { events, source } = readEvents(text, (line, cause) => {
    throw new DavitError('invalid-input', `${file}:${line}: ${cause}`);
  });
  const secrets = new Set<ScalarEvent>();
  const anchors = new Map<string, ScalarEvent>();
  const open: { isMapping: boolean; secret: boolean; seen: number; key: string }[] = [];
  for (const event of events) {
    if (event.type === EVENT_ID.POP) open.pop();
    if (event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) continue;
    const parent = open.at(-1);
    const isKey = parent?.isMapping && parent.seen++ % 2 === 0;
    const secret = !isKey && parent !== undefined && (parent.secret || secretKeys.test(parent.key));
    const anchor = source.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.SCALAR) {
      if (isKey) parent.key = getScalarValue(source, event);
      if (anchor) anchors.set(anchor, event);
      if (secret) secrets.add(event);
    } else if (event.type === EVENT_ID.ALIAS) {
      const target = anchors.get(anchor);
      if (secret && target) secrets.add(target);
    } else open.push({ isMapping: event.type === EVENT_ID.MAPPING, secret, seen: 0, key: '' });
  }
  return [...secrets].flatMap((event) => {
    const written = source.slice(event.valueStart, event.valueEnd);
    if (written.trim() === '') return [];
    const start = offsetIn(text, source, event.valueEnd - written.trimStart().length);
    const end = offsetIn(text, source, event.valueStart + written.trimEnd().length);
    return [{ start, end, scalar: { style: event.style, value: getScalarValue(source, event) } }];
  });
}

/** The parser may have indented some lines, which leaves the distance to each line's end as it was. */
function offsetIn(text: string, source: string, offset: number): number {
  if (text === source) return offset;
  const endOfLine = (whole: string) => whole.split('\n', lineAt(source, offset)).join('\n').length;
  return endOfLine(text) - (endOfLine(source) - offset);
}
