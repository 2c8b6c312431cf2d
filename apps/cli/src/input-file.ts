import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { DavitError, fieldAt, messageOf } from '@davit/api';
import { decodeText } from '@davit/manifest';

/** A file that a flag names, or standard input for `-`. `label` is its name in messages. */
export async function readInput(file: string): Promise<{ text: string; label: string }> {
  const label = file === '-' ? 'standard input' : file;
  const bytes = await (file === '-' ? buffer(process.stdin) : readFile(file)).catch((error: unknown) => {
    throw new DavitError(
      'invalid-input',
      `${label}: ${fieldAt(error, 'code') === 'ENOENT' ? 'there is no such file' : messageOf(error)}.`,
    );
  });
  return { text: decodeText(bytes, label), label };
}
