import { DavitError, type InputFinding } from '@davit/api';
import type { Path } from '../yaml/value-builder.ts';

/** Finding a line parses the file again, so a flood of faults gets lines for its first ones only. */
const MOST_LOCATED = 100;

/** Collects every fault of an input, so that the user sees them all at once. */
export class Findings {
  readonly all: InputFinding[] = [];
  readonly #failed = new Set<string>();
  readonly #lineOf: (path: Path) => number | undefined;

  constructor(lineOf: (path: Path) => number | undefined = () => undefined) {
    this.#lineOf = lineOf;
  }

  get failed(): boolean {
    return this.#failed.size > 0;
  }

  /** An error at or inside a field that has one already would only be its consequence, and is dropped. */
  error(path: Path, message: string): void {
    if (path.some((_, index) => this.#failed.has(pathText(path.slice(0, index + 1))))) return;
    this.#failed.add(pathText(path));
    this.#add('error', path, message);
  }

  warn(path: Path, message: string): void {
    this.#add('warning', path, message);
  }

  /** Reports each value that an earlier item has too. */
  unique(values: (string | undefined)[], pathOf: (index: number) => Path, what: string): void {
    const seen = new Set<string | undefined>();
    values.forEach((value, index) => {
      if (value && seen.has(value)) this.error(pathOf(index), `an earlier entry has the same ${what}`);
      seen.add(value);
    });
  }

  #add(severity: InputFinding['severity'], path: Path, message: string): void {
    const line = this.all.length < MOST_LOCATED ? this.#lineOf(path) : undefined;
    this.all.push({ severity, path: pathText(path), line, message });
  }
}

export function findingText(file: string, { path, line, message }: InputFinding): string {
  return [line ? `${file}:${line}` : file, path, message].filter(Boolean).join(': ');
}

/** One error that lists every error among the findings. */
export function invalidInput(file: string, findings: InputFinding[]): DavitError {
  const fields = findings.filter(({ severity }) => severity === 'error');
  const lines = fields.map((finding) => findingText(file, finding));
  const message = lines.length === 1 ? lines : [`${file} has ${lines.length} errors:`, ...lines];
  return new DavitError('invalid-input', message.join('\n  '), { fields });
}

function pathText(path: Path): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`));
  return steps.join('').replace(/^\./, '');
}
