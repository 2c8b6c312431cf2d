import { type Event, parseEvents, YAMLException } from 'js-yaml';

export const MAX_DEPTH = 200;
export const TOO_DEEP = `nested more than ${MAX_DEPTH} levels deep`;
/** The parser holds a whole document's events at once, at over 100 bytes each. */
const MAX_VALUES = 3_000_000;
/** Each repair parses the document again, so their number is bounded by the characters read. */
const REPAIR_BUDGET = 30_000_000;
const REPAIR_INDENT = ' '.repeat(120);
/** What pasting from a web page leaves behind. The parser stumbles over it up to a few lines later. */
const PASTING_FAULTS = [
  { sign: /^```/m, hint: 'remove the Markdown fence' },
  { sign: /[:-]\u00A0|^ *\u00A0/m, hint: 'replace the no-break space on or above this line' },
  { sign: /^\s*\/[/*]/m, hint: 'comments start with "#"' },
];
const NEARBY_LINES = 5;

/** Throws the caller's error for a line, counted from 1. */
export type Refuse = (line: number, cause: string) => never;

export interface EventStream {
  events: Event[];
  /** The text that the events' offsets point into. It has the lines of the input. */
  source: string;
}

/** Like kubectl, and unlike the YAML specification, accepts unindented lines inside `[...]`, `{...}` and quotes. */
export function readEvents(text: string, refuse: Refuse): EventStream {
  if (hasTooManyValues(text))
    refuse(1, `this document has more than about ${MAX_VALUES / 1e6} million values; split it`);
  let source = text;
  let firstRepair: number | undefined;
  let lastRepair: number | undefined;
  for (let spent = 0; ; spent += source.length) {
    try {
      return { events: parseEvents(source, { maxDepth: MAX_DEPTH }), source };
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      const { line = 0, position = 0 } = error.mark ?? {};
      if (error.reason !== 'deficient indentation' || line === lastRepair || spent > REPAIR_BUDGET) {
        if (firstRepair === undefined) refuse(line + 1, causeOf(error));
        refuse(
          line + 1,
          `${causeOf(error)}; look for a quote or bracket left open ${linesAbove(line - firstRepair + 1)}`,
        );
      }
      firstRepair ??= line;
      lastRepair = line;
      const start = source.lastIndexOf('\n', position - 1) + 1;
      source = source.slice(0, start) + REPAIR_INDENT + source.slice(start);
    }
  }
}

/** Counts the marks that may start a value. */
function hasTooManyValues(text: string): boolean {
  if (text.length <= MAX_VALUES) return false;
  const mark = /[,\n[{]|[:?-](?=\s)|":/g;
  for (let count = 0; mark.test(text); ) if (++count > MAX_VALUES) return true;
  return false;
}

function linesAbove(count: number): string {
  return count === 1 ? 'on the line above' : `about ${count} lines above`;
}

function causeOf({ reason, mark }: YAMLException): string {
  if (reason.startsWith('nesting exceeded')) return TOO_DEEP;
  // The parser's only messages that repeat source text are those about tags.
  if (/\btag\b/.test(reason)) return 'malformed tag; quote a value that starts with "!"';
  const nearby =
    mark?.buffer
      .split('\n', mark.line + 1)
      .slice(-NEARBY_LINES)
      .join('\n') ?? '';
  const hint = PASTING_FAULTS.find(({ sign }) => sign.test(nearby))?.hint;
  return hint ? `${hint} (${reason})` : reason;
}

export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at !== -1 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}
