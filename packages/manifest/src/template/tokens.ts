import { DavitError } from '@davit/api';

export interface Token {
  kind: 'word' | 'field' | 'variable' | 'string' | 'number' | 'symbol';
  /** A string's is its value. */
  text: string;
  /** No space stands before it, as in `(x).field`. */
  attached: boolean;
}

export type Segment = { line: number } & ({ text: string } | { tokens: Token[] });

const NAME = String.raw`[\p{L}_][\p{L}\p{N}_]*`;
const patterns: [Token['kind'], RegExp][] = [
  ['string', /"(?:[^"\\\n]|\\.)*"|`[^`]*`/y],
  ['number', /[-+]?(?:0[xX][\da-fA-F_]+|0[bBoO][\d_]+|(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)/y],
  ['number', /'(?:[^'\\\n]|\\[^\n][\da-fA-F]*)'/uy],
  ['field', new RegExp(String.raw`\.${NAME}`, 'uy')],
  ['variable', /\$[\p{L}\p{N}_]*/uy],
  ['word', new RegExp(NAME, 'uy')],
  ['symbol', /:=|[=|(),.]/y],
];
const CLOSE = /[ \t\r\n]+-\}\}[ \t\r\n]*|[ \t\r\n]*\}\}/y;
const COMMENT = /\/\*.*?\*\//sy;
const SPACE = /[ \t\r\n]*/y;
const ESCAPE = /((?:\\x[\da-fA-F]{2}|\\[0-7]{3})+)|\\(u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|.)/g;
const ESCAPES: Record<string, string> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
  '"': '"',
  "'": "'",
  '\\': '\\',
};

export function templateError(file: string, line: number, cause: string): DavitError {
  return new DavitError('invalid-input', `${file}:${line}: ${cause}`);
}

/** Splits a template into text and actions, with trim markers applied and comments dropped. */
export function scan(source: string, file: string): Segment[] {
  const segments: Segment[] = [];
  let at = 0;
  let line = 1;

  const advance = (length: number) => {
    for (const end = at + length; at < end; at++) if (source[at] === '\n') line++;
  };
  const take = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = at;
    const text = pattern.exec(source)?.[0];
    advance(text?.length ?? 0);
    return text;
  };
  const token = (actionLine: number): Token => {
    const attached = take(SPACE) === '';
    for (const [kind, pattern] of patterns) {
      const text = take(pattern);
      if (text === undefined) continue;
      if (text.startsWith("'")) return { kind, attached, text: String(unquote(text, file, line).codePointAt(0)) };
      return { kind, attached, text: kind === 'string' ? unquote(text, file, line) : text };
    }
    if (at >= source.length || line > actionLine) throw templateError(file, actionLine, 'this "{{" is not closed');
    if (/["`]/.test(source.charAt(at))) throw templateError(file, line, 'this string is not closed');
    const hint = source[at] === '-' ? '; read a key with a dash as (index .Values "a-b")' : '';
    throw templateError(file, line, `unexpected "${source[at]}" in an action${hint}`);
  };

  while (at < source.length) {
    const open = source.indexOf('{{', at);
    const text = source.slice(at, open < 0 ? undefined : open);
    const trims = open >= 0 && /^-[ \t\r\n]/.test(source.slice(open + 2, open + 4));
    segments.push({ line, text: trims ? trimEnd(text) : text });
    if (open < 0) break;
    advance(text.length);
    const actionLine = line;
    advance(trims ? 4 : 2);
    if (source.startsWith('/*', at)) {
      if (!take(COMMENT) || !take(CLOSE)) throw templateError(file, actionLine, 'this comment is not closed');
      continue;
    }
    const tokens: Token[] = [];
    while (!take(CLOSE)) tokens.push(token(actionLine));
    segments.push({ line: actionLine, tokens });
  }
  return segments;
}

/** Go trims ASCII white space only. */
function trimEnd(text: string): string {
  let end = text.length;
  while (end > 0 && ' \t\r\n'.includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

function unquote(literal: string, file: string, line: number): string {
  const body = literal.slice(1, -1);
  if (literal.startsWith('`')) return body;
  return body.replace(ESCAPE, (_, bytes: string | undefined, code: string) => {
    // These escapes are bytes of UTF-8, so several may make one character.
    if (bytes) return Buffer.from(bytes.split('\\').slice(1).map(byteOf)).toString();
    if (code.length > 1) return String.fromCodePoint(Number.parseInt(code.slice(1), 16));
    const character = ESCAPES[code];
    if (character === undefined) throw templateError(file, line, `unknown escape "\\${code}" in a string`);
    return character;
  });
}

function byteOf(code: string): number {
  return code.startsWith('x') ? Number.parseInt(code.slice(1), 16) : Number.parseInt(code, 8);
}
