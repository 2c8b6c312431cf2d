import { unescape } from 'node:querystring';
import { DavitError, messageOf, numberAt, stringAt } from '@davit/api';
import { readBytes } from '../addon-files.ts';

const TIMEOUT_MS = 60_000;

/** Reads an `s3://` or `gs://` object with that cloud's usual credentials. Its SDK is loaded only now. */
export async function readFromBucket(url: URL, label: string): Promise<Uint8Array> {
  const open =
    url.protocol === 's3:'
      ? (await import('./s3.ts')).openInS3
      : (await import('./google-storage.ts')).openInGoogleStorage;
  try {
    return await readBytes(
      await open(url.hostname, unescape(url.pathname.slice(1)), AbortSignal.timeout(TIMEOUT_MS)),
      label,
    );
  } catch (error) {
    if (error instanceof DavitError) throw error;
    const status = numberAt(error, '$metadata', 'httpStatusCode') ?? numberAt(error, 'status');
    if (status === 404) throw new DavitError('not-found', `${label} does not exist.`);
    const isRefused = status === 401 || status === 403;
    const cause = isRefused
      ? `the credentials were refused (${status})`
      : (stringAt(error, 'cause', 'code') ?? messageOf(error));
    throw new DavitError('unreachable', `Cannot read ${label}: ${cause.replace(/\.$/, '')}.`);
  }
}
