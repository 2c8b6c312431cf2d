import { type FilePreview, isRecord, listAt, MASK, stringAt } from '@davit/api';
import { decodeText, type KubeObject, Masker, replaceUrlCredentials, showPair, toYamlStream } from '@davit/manifest';
import { discardsEdit, type ManifestChange } from './changes.ts';
import { documentsIn } from './folder.ts';

/** The installer leaves such logins in its cluster-config.yaml, which an imported folder may hold. */
const LOGIN_LINE = /^([ -]*"?(?:password|username|pullSecret)"?: +)(?!""|'')\S.*/gm;
const masker = new Masker([]);

/** A file before and after a change, fit to be shown. */
export function previewChange(change: ManifestChange, before: Buffer | undefined): FilePreview {
  const { path, action, bytes, origin } = change;
  const notes = { own: 'Your own file.', edited: 'Edited by hand, and kept.', generated: undefined };
  const note = discardsEdit(change) ? 'Edited by hand: this change would discard the edit.' : notes[origin];
  const [left, right] = [before, bytes].map((side) => documentsIn(side)?.[0]);
  const sides =
    action === 'update' && isSecret(left) && isSecret(right)
      ? showPair(left, right, masker)
      : { before: before ? masked(before) : null, after: bytes ? masked(bytes) : null };
  return { path, action, note, ...sides };
}

function isSecret(object: unknown): object is KubeObject {
  return isRecord(object) && object.kind === 'Secret' && isRecord(object.metadata);
}

function masked(bytes: Buffer): string {
  const documents = documentsIn(bytes);
  if (!documents) return '# Not shown: this is not valid YAML, so secrets in it cannot be masked.\n';
  const objects = documents.flatMap((document) =>
    stringAt(document, 'kind')?.endsWith('List') ? listAt(document, 'items') : [document],
  );
  const hide = (object: unknown) =>
    isRecord(object) && object.kind === 'Secret'
      ? masker.object({
          ...object,
          apiVersion: 'v1',
          kind: 'Secret',
          metadata: isSecret(object) ? object.metadata : { name: '' },
        })
      : object;
  const hasSecret = objects.some((object) => stringAt(object, 'kind') === 'Secret');
  const text = hasSecret ? toYamlStream(objects.map(hide)) : decodeText(bytes, '');
  return replaceUrlCredentials(text, `${MASK}@`).replace(LOGIN_LINE, `$1${MASK}`);
}
