import { existsSync } from 'node:fs';
import { AddonInfo, type SourceSettings } from '@davit/api';
import { parseObjects } from '@davit/manifest';
import { z } from 'zod';
import { sha256, writeTree } from '../addon-files.ts';
import { isArchive, unpack } from '../archive.ts';
import { cachePath, readCached, replaceFolder, writeCached } from '../cache.ts';
import { channelSource, loadChannelEntry } from '../channels/index.ts';
import { downloadBytes, manifestText, parseUrl, publicForm } from '../download.ts';
import { repositorySource } from '../helm/repository-addons.ts';
import { listedAddon } from '../listed-addon.ts';
import { minikubeSource } from '../minikube/index.ts';
import type { Source, Workshop } from '../source.ts';
import { folderSource } from './folder-source.ts';
import { checkOut } from './git.ts';

const Listing = z.array(z.object({ info: AddonInfo, contentDigest: z.string() }));

export function openSource(workshop: Workshop, settings: SourceSettings): Source {
  const { name, kind, location, path, caFile } = settings;
  switch (kind) {
    case 'folder':
      return folderSource(workshop, name, { folder: location, path });
    case 'git':
      return copiedSource(workshop, settings, (folder) => checkOut(settings, folder));
    case 'url':
      return copiedSource(workshop, settings, (folder) => downloadInto(settings, folder));
    case 'helm':
      return repositorySource(workshop, name, location, caFile);
    case 'channel':
      return isLocal(location) ? channelSource(name, location) : remoteChannel(workshop, settings);
    case 'minikube':
      return minikubeSource({ folder: location || undefined, cacheFolder: workshop.cacheFolder });
  }
}

export function isLocal(location: string): boolean {
  return !/^(?!file:)[a-z][a-z\d+.-]+:\/\//i.test(location);
}

/** Where the copy of a source is kept. */
export function copyOf(workshop: Workshop, { name, kind, location, ref }: SourceSettings): string {
  return cachePath(workshop, 'sources', name, kind, location, ref);
}

function copiedSource(workshop: Workshop, settings: SourceSettings, fill: (folder: string) => Promise<string>): Source {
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

async function downloadInto({ name, location, caFile }: SourceSettings, folder: string): Promise<string> {
  const url = parseUrl(location);
  const label = publicForm(url);
  const bytes = await downloadBytes(url, { caFile });
  if (isArchive(bytes)) await writeTree(folder, await unpack(bytes, label));
  else {
    const text = manifestText(bytes, label);
    parseObjects(text, label);
    // Such files are mostly called install.yaml, so the source's name is the better one for the addon.
    await writeTree(folder, new Map([[`${name}.yaml`, Buffer.from(text)]]));
  }
  return `sha256:${sha256(bytes)}`;
}

/** Listed as it was at the last refresh. An entry is read from the channel itself. */
function remoteChannel(workshop: Workshop, settings: SourceSettings): Source {
  const { name, location } = settings;
  const file = copyOf(workshop, settings);
  const live = channelSource(name, location);
  return {
    name,
    isDownloaded: () => existsSync(file),
    async refresh() {
      await writeCached(file, JSON.stringify(Listing.parse(await live.list())));
      return undefined;
    },
    list: async () =>
      ((await readCached(file, Listing)) ?? []).map((listing) =>
        listedAddon(listing, async (_version, target) => {
          const current = (await live.list()).find(({ info }) => info.reference === listing.info.reference);
          return current ?? loadChannelEntry(listing.info.reference, target);
        }),
      ),
  };
}
