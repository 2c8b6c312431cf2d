import { existsSync } from 'node:fs';
import type { SourceSettings } from '@davit/api';
import { cachePath, replaceFolder } from '../cache.ts';
import type { Source, Workshop } from '../source.ts';
import { folderSource } from './folder-source.ts';

export function isLocal(location: string): boolean {
  return !/^(?!file:)[a-z][a-z\d+.-]+:\/\//i.test(location);
}

/** Where the copy of a source is kept. */
export function copyOf(workshop: Workshop, { name, kind, location, ref }: SourceSettings): string {
  return cachePath(workshop, 'sources', name, kind, location, ref);
}

/** A source that is downloaded into a folder, and read as one. `fill` names what it got. */
export function copiedSource(
  workshop: Workshop,
  settings: SourceSettings,
  fill: (folder: string) => Promise<string>,
): Source {
  const { name, path } = settings;
  const folder = copyOf(workshop, settings);
  const copy = folderSource(workshop, name, { folder, path, ownName: name });
  return {
    name,
    isDownloaded: () => existsSync(folder),
    list: async (onFault) => (existsSync(folder) ? copy.list(onFault) : []),
    refresh: () => replaceFolder(folder, fill),
  };
}
