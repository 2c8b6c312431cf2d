import { createReadStream } from 'node:fs';
import { DavitError, fieldAt, messageOf } from '@davit/api';
import { readText } from '@davit/catalog';

/** A file that a flag names, or standard input for `-`. `label` is its name in messages. */
export async function readInput(file: string): Promise<{ text: string; label: string }> {
  const label = file === '-' ? 'standard input' : file;
  const text = await readText(file === '-' ? process.stdin : createReadStream(file), label).catch((error: unknown) => {
    if (error instanceof DavitError) throw error;
    throw new DavitError(
      'invalid-input',
      `${label}: ${fieldAt(error, 'code') === 'ENOENT' ? 'there is no such file' : messageOf(error)}.`,
    );
  });
  return { text, label };
}
