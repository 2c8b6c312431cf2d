import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const besideRepository = fileURLToPath(new URL('../../../../shared/corpus', import.meta.url));
let told = false;

/** A path in the corpus of other projects' files, or undefined where there is no corpus. */
export function corpusPath(...parts: string[]): string | undefined {
  const corpus = process.env.DAVIT_CORPUS || besideRepository;
  if (existsSync(corpus)) return resolve(corpus, ...parts);
  // Not through the console, which test runners hide for files that are skipped.
  if (!told) process.stderr.write(`The conformance suite is skipped: there is no corpus at ${corpus}.\n`);
  told = true;
  return undefined;
}
