import { posix } from 'node:path';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { DavitError, messageOf, stringAt } from '@davit/api';
import type { Tree } from './addon-files.ts';
import { MAX_FILES, MAX_UNPACKED_BYTES, tooLarge, tooManyFiles } from './limits.ts';

export const ARCHIVE_FILE = /\.(tgz|tar\.gz)$/i;

export function isArchive(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/** The files of a .tar.gz, less the one folder that holds them all. A link becomes a copy, so none is ever followed. */
export async function unpack(bytes: Uint8Array, label: string): Promise<Tree> {
  const damaged = (cause: string) => new DavitError('invalid-input', `${label} is not a sound .tar.gz: ${cause}.`);
  const plain = await promisify(gunzip)(bytes, { maxOutputLength: MAX_UNPACKED_BYTES, chunkSize: 2 ** 20 }).catch(
    (error: unknown) => {
      const isTooLarge = stringAt(error, 'code') === 'ERR_BUFFER_TOO_LARGE';
      throw isTooLarge ? tooLarge(`Unpacked, ${label}`, MAX_UNPACKED_BYTES) : damaged(messageOf(error));
    },
  );
  // The parser would unpack a second layer by itself, past the limit.
  if (isArchive(plain)) throw damaged('it is compressed twice');
  const entries = await entriesOf(plain).catch((error: unknown) => {
    throw damaged(messageOf(error));
  });
  if (entries.length > MAX_FILES) throw tooManyFiles(label);

  const inside = (path: string, entry: string) => {
    const normal = posix.normalize(path.replaceAll('\\', '/'));
    if (/^(\/|\.\.(\/|$)|[a-z]:)/i.test(normal))
      throw new DavitError('invalid-input', `${label}: ${entry} reaches outside the archive.`);
    return normal;
  };
  const tree: Tree = new Map();
  for (const { path, link, chunks } of entries)
    if (link === undefined) tree.set(inside(path, path), Buffer.concat(chunks));
  let size = plain.length;
  for (const { path, link } of entries) {
    const target = link === undefined ? undefined : tree.get(inside(link, path));
    if (target) tree.set(inside(path, path), target);
    if ((size += target?.length ?? 0) > MAX_UNPACKED_BYTES) throw tooLarge(`Unpacked, ${label}`, MAX_UNPACKED_BYTES);
  }
  return withoutTopFolder(tree);
}

interface Entry {
  path: string;
  /** What a link points at, from the archive's root. */
  link?: string;
  chunks: Buffer[];
}

async function entriesOf(tar: Buffer): Promise<Entry[]> {
  const { Parser } = await import('tar');
  const entries: Entry[] = [];
  return new Promise((resolve, reject) => {
    const parser = new Parser({
      strict: true,
      zstd: false,
      // macOS adds a `._` file beside each one.
      filter: (path) => entries.length <= MAX_FILES && !posix.basename(path).startsWith('._'),
      onReadEntry(entry) {
        const { path, type, linkpath = '' } = entry;
        const chunks: Buffer[] = [];
        const isRelative = type === 'SymbolicLink' && !posix.isAbsolute(linkpath);
        if (type.endsWith('File')) entries.push({ path, chunks });
        else if (linkpath)
          entries.push({ path, chunks, link: isRelative ? posix.join(path, '..', linkpath) : linkpath });
        entry.on('data', (chunk) => chunks.push(chunk));
      },
    });
    parser.on('error', reject).on('end', () => resolve(entries));
    parser.end(tar);
  });
}

function withoutTopFolder(tree: Tree): Tree {
  const [first = ''] = tree.keys();
  const top = first.slice(0, first.indexOf('/') + 1);
  if (![...tree.keys()].every((path) => path.startsWith(top))) return tree;
  return new Map([...tree].map(([path, bytes]) => [path.slice(top.length), bytes]));
}
