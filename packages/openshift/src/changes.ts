import { createHash } from 'node:crypto';
import { type EditPolicy, type FilePreview, stringAt } from '@davit/api';
import { replaceUrlCredentials } from '@davit/manifest';
import { byBytes, documentsIn, type Folder, isManifest } from './folder.ts';

export interface ManifestChange {
  path: string;
  action: FilePreview['action'];
  /** What the file holds afterwards, unless it is deleted. */
  bytes?: Buffer;
  origin: 'generated' | 'edited' | 'own';
}

export function digestOf(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('hex');
}

/**
 * Compares three versions of each file: generated last time, in the folder, and generated now. A hand edit stays for
 * as long as the input leaves its file alone. After that it is overwritten, unless `edits` says to keep it.
 */
export function planChanges(
  folder: Folder,
  generated: Folder,
  lastDigests: Record<string, string>,
  edits: EditPolicy | undefined,
): ManifestChange[] {
  const paths = new Set([...[...folder.keys()].filter(isManifest), ...generated.keys()]);
  return [...paths].sort(byBytes).map((path): ManifestChange => {
    const [present, wanted, last] = [folder.get(path), generated.get(path), lastDigests[path]];
    if (!present) return { path, action: 'create', bytes: wanted, origin: 'generated' };
    if (wanted?.equals(present)) return { path, action: 'unchanged', bytes: wanted, origin: 'generated' };
    if (!wanted && !last) return { path, action: 'keep', bytes: present, origin: 'own' };
    const origin = digestOf(present) === last ? 'generated' : 'edited';
    const stays = origin === 'edited' && (edits === 'keep' || (wanted && digestOf(wanted) === last));
    if (stays) return { path, action: 'keep', bytes: present, origin };
    return { path, action: wanted ? 'update' : 'delete', bytes: wanted, origin };
  });
}

export function discardsEdit({ action, origin }: ManifestChange): boolean {
  return origin === 'edited' && action !== 'keep';
}

/** Whether a manifest is for its owner's eyes only. One that cannot be read is taken to be. */
export function holdsSecret(bytes: Buffer): boolean {
  const text = bytes.toString();
  const isSecret = (object: unknown) => /^Secret$|List$/.test(stringAt(object, 'kind') ?? '');
  return replaceUrlCredentials(text, '') !== text || (documentsIn(bytes)?.some(isSecret) ?? true);
}
