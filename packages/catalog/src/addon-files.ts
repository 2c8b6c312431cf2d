import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { isAbsolute, join, relative, sep } from 'node:path';
import { DavitError, stringAt } from '@davit/api';
import { decodeText } from '@davit/manifest';

export const MANIFEST_FILE = /\.(ya?ml|json|tmpl)$/i;
const MAX_BYTES = 64_000_000;
const MAX_ENTRIES = 10_000;
const CAUSES: Record<string, string> = { EACCES: 'permission denied', ELOOP: 'its links form a loop' };

export interface AddonFile {
  /** Within the addon, with forward slashes. Empty where the text has no file name to go by. */
  path: string;
  /** What errors call it. */
  label: string;
  text: string;
}

/** The manifests, templates and `addon.yaml` below a folder, sorted. Hidden files and folders are left out. */
export async function readFolder(folder: string, label: string): Promise<AddonFile[]> {
  const root = await realpath(folder).catch(unreadable(label));
  const files: AddonFile[] = [];
  let bytes = 0;
  let entries = 0;

  async function visit(steps: string[], ancestors: string[]): Promise<void> {
    const path = steps.join('/');
    const shown = join(label, path);
    const isManifest = MANIFEST_FILE.test(path);
    if (++entries > MAX_ENTRIES) throw new DavitError('too-large', `${label} holds more than ${MAX_ENTRIES} files.`);
    // A broken link matters only where it stands for a manifest.
    const status = await stat(join(root, path)).catch(isManifest ? unreadable(shown) : () => undefined);
    if (!status || !(status.isDirectory() || (status.isFile() && isManifest))) return;

    const real = await realpath(join(root, path));
    if (isOutside(root, real))
      throw new DavitError('invalid-input', `${shown} is a link that leaves the addon's folder.`);
    if (status.isFile()) {
      bytes += status.size;
      if (bytes > MAX_BYTES) throw tooLarge(label);
      files.push({ path, label: shown, text: decodeText(await readFile(real).catch(unreadable(shown)), shown) });
    } else if (!ancestors.includes(real)) {
      const names = await readdir(real).catch(unreadable(shown));
      for (const name of names.sort()) if (!name.startsWith('.')) await visit([...steps, name], [...ancestors, real]);
    }
  }

  await visit([], []);
  return files;
}

/** Stops as soon as the stream passes the size limit. */
export async function readText(stream: AsyncIterable<Uint8Array>, label: string): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of stream) {
    bytes += chunk.length;
    if (bytes > MAX_BYTES) throw tooLarge(label);
    chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks), label);
}

/** Turns an error of the file system into one for the user. */
export function unreadable(label: string): (error: unknown) => never {
  return (error) => {
    const code = stringAt(error, 'code');
    if (error instanceof DavitError || code === undefined) throw error;
    if (code === 'ENOENT' || code === 'ENOTDIR') throw new DavitError('not-found', `${label} does not exist.`);
    throw new DavitError('invalid-input', `Cannot read ${label}: ${CAUSES[code] ?? code}.`);
  };
}

function isOutside(root: string, path: string): boolean {
  const route = relative(root, path);
  return route.split(sep)[0] === '..' || isAbsolute(route);
}

function tooLarge(label: string): DavitError {
  return new DavitError('too-large', `${label} is larger than ${MAX_BYTES / 1e6} MB.`);
}
