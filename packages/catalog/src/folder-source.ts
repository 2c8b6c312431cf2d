import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { readFolder } from './addon-files.ts';
import { manifestAddon } from './manifest-addon.ts';
import type { Source, SourceAddon } from './source.ts';

/** A source with one addon in each subfolder. It is read once. */
export function folderSource(name: string, folder: string): Source {
  let addons: Promise<SourceAddon[]> | undefined;

  async function read(): Promise<SourceAddon[]> {
    const entries = await readdir(folder, { withFileTypes: true });
    const names = entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
    return Promise.all(
      names.sort().map(async (addon) => {
        const reference = `${name}/${addon}`;
        const files = await readFolder(join(folder, addon), reference);
        return manifestAddon(files, { source: name, reference, fallbackName: addon });
      }),
    );
  }

  return { name, list: () => (addons ??= read()) };
}
