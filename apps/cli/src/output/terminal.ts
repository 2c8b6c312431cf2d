import { createInterface } from 'node:readline/promises';
import { styleText } from 'node:util';

export type Tone = 'good' | 'busy' | 'bad' | 'faint' | 'strong';

const STYLES = { good: 'green', busy: 'yellow', bad: 'red', faint: 'dim', strong: 'bold' } as const;
const usesColour = process.stdout.isTTY && process.stdout.hasColors();

export function toned(tone: Tone | undefined, text: string): string {
  return tone && usesColour ? styleText(STYLES[tone], text) : text;
}

/** Text from clusters and manifests must not move the cursor or rewrite a plan. Colours are let through. */
function harmless(text: string): string {
  return text.replace(/\p{Cc}(\[(?:1|2|22|3\d)m)?/gu, (match, colour?: string) =>
    /^[\n\t]/.test(match) || (colour && usesColour) ? match : '',
  );
}

export function print(text: string): void {
  if (text !== '') process.stdout.write(`${harmless(text)}\n`);
}

/** Progress goes to standard error, so that standard output holds only the result. */
export function printProgress(text: string): void {
  process.stderr.write(`${harmless(text)}\n`);
}

export function printError(text: string): void {
  printProgress(`${toned('bad', 'error:')} ${text}`);
}

export function canAsk(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/** Ctrl-C and Ctrl-D answer with nothing. */
export async function ask(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  try {
    return (await Promise.race([terminal.question(question).catch(() => ''), closed])).trim();
  } finally {
    terminal.close();
  }
}
