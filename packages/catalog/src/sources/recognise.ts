import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { DavitError, type NewSource, type SourceSettings } from '@davit/api';
import { decodeText } from '@davit/manifest';
import { MANIFEST_FILE, readBytes, unreadable } from '../addon-files.ts';
import { ADDON_NAME_RULE, isAddonName } from '../addon-name.ts';
import { ARCHIVE_FILE, isArchive } from '../archive.ts';
import { isBucketLocation, isChannel } from '../channels/index.ts';
import { downloadBytes, parseUrl, publicForm } from '../download.ts';
import { httpRemote } from '../helm/http-remote.ts';
import { parseOciReference } from '../helm/oci-remote.ts';

/** An installed addon's `source` holds these too. */
const RESERVED_NAMES = ['builtin', 'path', 'url', 'stdin', 'channel', 'helm-release'];
const SSH_SHORTHAND = /^\w[\w.-]*@\w[\w.-]*:(?!\/\/)/;
const GIT = /^(git|ssh):\/\/|\.git\/?$/;

const refuse = (message: string) => new DavitError('invalid-input', message);

/** Checks what a user gave, and finds out what kind of source it is. That may take a download. */
export async function recognise(given: NewSource): Promise<SourceSettings> {
  const { name } = given;
  if (!isAddonName(name)) throw refuse(`A source's name ${ADDON_NAME_RULE}.`);
  if (RESERVED_NAMES.includes(name)) throw refuse(`Davit uses the name ${name} itself. Choose another.`);
  const text = given.location.trim();
  if (!text) throw refuse('A source needs a location.');
  const [, repository, fragment] = /^(git\+[^#]+|[^#]+\.git)(?:#(.+))?$/.exec(text) ?? [];
  const location = normalised(repository?.replace(/^git\+/, '') ?? text);
  const ref = given.ref || fragment;
  const caFile = given.caFile ? resolve(given.caFile) : undefined;
  const kind =
    name === 'minikube' ? name : (given.kind ?? (repository || ref ? 'git' : await kindAt(location, caFile)));

  if (kind === 'minikube' && (name !== kind || location.includes('://')))
    throw refuse('The source "minikube", and no other, takes the deploy/addons folder of a minikube checkout.');
  if (ref && kind !== 'git') throw refuse('Only a git repository has a ref.');
  if (given.path && !['git', 'url', 'folder'].includes(kind)) throw refuse(`A ${kind} source has no path within it.`);
  if (location.startsWith('oci://') && parseOciReference(location).version)
    throw refuse(`Leave the version out of the source, and choose it as ${name}/CHART@VERSION.`);
  return { name, kind, location, ref, path: given.path || undefined, caFile };
}

function normalised(location: string): string {
  if (location.startsWith('file:///')) return fileURLToPath(location);
  return /^[a-z][a-z\d+.-]+:\/\//i.test(location) || SSH_SHORTHAND.test(location) ? location : resolve(location);
}

async function kindAt(location: string, caFile: string | undefined): Promise<SourceSettings['kind']> {
  if (GIT.test(location) || SSH_SHORTHAND.test(location)) return 'git';
  if (location.startsWith('oci://')) return 'helm';
  if (isBucketLocation(location)) return 'channel';
  const holdsChannel = (bytes: Uint8Array, label: string) => !isArchive(bytes) && isChannel(decodeText(bytes, label));
  if (!location.includes('://')) {
    if ((await stat(location).catch(unreadable(location))).isDirectory()) return 'folder';
    const bytes = await readBytes(createReadStream(location), location).catch(unreadable(location));
    return holdsChannel(bytes, location) ? 'channel' : 'folder';
  }

  if (!/^https?:/i.test(location)) throw refuse("A source's URL starts with http, https, oci, git, ssh, s3 or gs.");
  const url = parseUrl(location);
  const label = publicForm(url);
  if (url.pathname.endsWith('/index.yaml')) return 'helm';
  if (ARCHIVE_FILE.test(url.pathname)) return 'url';
  const isFile = MANIFEST_FILE.test(url.pathname);
  if (!isFile && (await httpRemote(location, caFile).index().catch(unlessMissing))) return 'helm';
  const bytes = await downloadBytes(url, { caFile }).catch((error: unknown) =>
    isFile ? Promise.reject(error) : unlessMissing(error),
  );
  if (bytes && (isFile || !/^\s*</.test(Buffer.from(bytes.subarray(0, 200)).toString())))
    return holdsChannel(bytes, label) ? 'channel' : 'url';
  throw new DavitError(
    'not-found',
    `${label} has no index.yaml and is no manifest. For a git repository, end it in .git or give a ref.`,
  );
}

function unlessMissing(error: unknown): undefined {
  if (error instanceof DavitError && error.code === 'not-found') return undefined;
  throw error;
}
