import { DavitError } from '@davit/api';

/** Reads UTF-8 or UTF-16 as editors and PowerShell write them. Every line of the result ends in a bare `\n`. */
export function decodeText(bytes: Uint8Array, file: string): string {
  const encoding = encodingOf(bytes);
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const lossy = new TextDecoder(encoding).decode(bytes);
    throw notText(file, lossy, lossy.indexOf('\uFFFD'));
  }
  if (text.includes('\0')) throw notText(file, text, text.indexOf('\0'));
  // Files that were joined into one keep their byte order marks.
  return text.replace(/\r\n?/g, '\n').replaceAll('\n\uFEFF', '\n');
}

/** Without a mark, a zero byte gives UTF-16 away, since YAML and JSON start with an ASCII character. */
function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || second === 0) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || first === 0) return 'utf-16be';
  return 'utf-8';
}

function notText(file: string, text: string, offset: number): DavitError {
  const line = text.slice(0, offset).split('\n').length;
  return new DavitError('invalid-input', `${file}:${line}: this is not UTF-8 or UTF-16 text; save the file as UTF-8`);
}
