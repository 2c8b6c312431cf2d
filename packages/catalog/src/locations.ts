import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, resolve } from 'node:path';
import { DavitError, stringAt } from '@davit/api';
import { parseDocuments } from '@davit/manifest';
import { MANIFEST_FILE, readFolder, readText, unreadable } from './addon-files.ts';
import { DEFINITION_FILE, DEFINITION_KIND } from './definition.ts';
import { download, parseUrl, publicForm } from './download.ts';
import { manifestAddon } from './manifest-addon.ts';
import type { LoadedAddon } from './source.ts';

export function isUrl(reference: string): boolean {
  return /^[a-z][a-z\d+.-]*:\/\//i.test(reference);
}

export function isPath(reference: string): boolean {
  return /^\.\.?($|[/\\])/.test(reference) || isAbsolute(reference) || MANIFEST_FILE.test(reference);
}

export async function loadPath(path: string, name: string | undefined): Promise<LoadedAddon> {
  const reference = resolve(path);
  const last = basename(reference);
  const origin = { source: 'path', reference, name };
  const status = await stat(reference).catch(unreadable(path));
  if (status.isDirectory()) return manifestAddon(await readFolder(reference, path), { ...origin, fallbackName: last });

  const text = await readText(createReadStream(reference), path).catch(unreadable(path));
  if (DEFINITION_FILE.test(last) && isDefinition(text, path)) return loadPath(dirname(path), name);
  const file = { path: DEFINITION_FILE.test(last) ? '' : last, label: path, text };
  return manifestAddon([file], { ...origin, fallbackName: withoutExtension(last) });
}

export async function loadUrl(reference: string, name: string | undefined): Promise<LoadedAddon> {
  const url = parseUrl(reference);
  const label = publicForm(url);
  const last = url.pathname.split('/').findLast(Boolean);
  const text = await download(url);
  if (DEFINITION_FILE.test(last ?? '') && isDefinition(text, label)) {
    throw new DavitError('invalid-input', `${label} only describes an addon. Download its folder, and give the path.`);
  }
  const fallbackName = last ? withoutExtension(last.replace(/%[\da-f]{2}/gi, '-')) : url.hostname;
  return manifestAddon([{ path: '', label, text }], { source: 'url', reference: label, name, fallbackName });
}

/** Plain manifests are often called addon.yaml too. */
function isDefinition(text: string, label: string): boolean {
  return (stringAt(parseDocuments(text, label)[0], 'kind') ?? DEFINITION_KIND) === DEFINITION_KIND;
}

function withoutExtension(file: string): string {
  return file.replace(/(?<=.)\.[a-z]+$/i, '');
}
