import { fileURLToPath } from 'node:url';
import { DavitError } from '@davit/api';
import { checkAddonName } from './addon-name.ts';
import { readText } from './addon-files.ts';
import { folderSource } from './folder-source.ts';
import { isPath, isUrl, loadPath, loadUrl } from './locations.ts';
import { manifestAddon } from './manifest-addon.ts';
import { suggestion } from './suggestion.ts';
import type { LoadedAddon, Source, SourceAddon, Target } from './source.ts';

// The CLI's bundle keeps this folder beside its own, too.
const BUILTIN_FOLDER = fileURLToPath(new URL('../addons', import.meta.url));

/** Finds addons, whatever they come from. */
export class Catalog {
  readonly #sources: Source[] = [folderSource('builtin', BUILTIN_FOLDER)];
  #standardInput: Promise<string> | undefined;

  list(): Promise<LoadedAddon[]> {
    return listAll(this.#sources);
  }

  /**
   * `reference` is a name, a former name, `source/name`, a path, an http(s) URL, or `-` for standard input. Paths
   * and URLs are read on every call. `name` installs the addon under another name.
   */
  async load(reference: string, { name }: { name?: string; target?: Target } = {}): Promise<LoadedAddon> {
    if (name !== undefined) checkAddonName(name);
    if (reference === '-') return this.#fromStandardInput(name);
    if (isUrl(reference)) return loadUrl(reference, name);
    if (isPath(reference)) return loadPath(reference, name);
    const addon = await this.#find(reference);
    return name === undefined ? addon : addon.named(name);
  }

  async #fromStandardInput(name: string | undefined): Promise<LoadedAddon> {
    if (name === undefined)
      throw new DavitError('invalid-input', 'An addon on standard input needs a name: add --name.');
    const label = 'standard input';
    const text = await (this.#standardInput ??= readText(process.stdin, label));
    return manifestAddon([{ path: '', label, text }], { source: 'stdin', reference: '-', fallbackName: name });
  }

  async #find(reference: string): Promise<SourceAddon> {
    const slash = reference.indexOf('/');
    const name = reference.slice(slash + 1);
    const sourceName = reference.slice(0, Math.max(slash, 0));
    const sources = this.#sources.filter((source) => slash < 0 || source.name === sourceName);
    if (sources.length === 0) {
      // A URL that lacks its scheme ends up here, perhaps with a password in it.
      const shown = sourceName.replace(/^.*@|\?.*$/g, '');
      throw new DavitError(
        'not-found',
        `There is no source "${shown}". A path starts with ./ or /, and a URL with https://.`,
      );
    }

    const addons = await listAll(sources);
    const found =
      addons.find(({ info }) => info.name === name) ?? addons.find(({ info }) => info.formerNames.includes(name));
    if (found) return found;
    const hint =
      suggestion(
        name,
        addons.map(({ info }) => info.name),
      ) ?? '"davit addons list" shows them all; a folder is given as ./NAME.';
    throw new DavitError('not-found', `There is no addon "${reference}". ${hint}`);
  }
}

async function listAll(sources: Source[]): Promise<SourceAddon[]> {
  return (await Promise.all(sources.map((source) => source.list()))).flat();
}
