import { unescape } from 'node:querystring';
import { Readable } from 'node:stream';
import { DavitError, messageOf, numberAt, stringAt } from '@davit/api';
import { readBytes } from './bytes.ts';

const TIMEOUT_MS = 60_000;
const READ_ONLY_SCOPE = 'https://www.googleapis.com/auth/devstorage.read_only';

/** Reads an `s3://` or `gs://` object with that cloud's usual credentials. */
export async function readFromBucket(url: URL, label: string): Promise<Uint8Array> {
  const open = url.protocol === 's3:' ? openInS3 : openInGoogleStorage;
  try {
    return await readBytes(await open(url.hostname, unescape(url.pathname.slice(1))), label);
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

async function openInS3(bucket: string, key: string): Promise<AsyncIterable<Uint8Array>> {
  // The SDK's notice about future Node releases is for Davit's maintainers, not for its users.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
  const { GetObjectCommand, S3Client } = await import('@aws-sdk/client-s3');
  // The S3_ variables are kOps' own, for stores that are not Amazon's.
  const { S3_ENDPOINT, S3_REGION, S3_ACCESS_KEY_ID, S3_SECRET_ACCESS_KEY } = process.env;
  const { AWS_REGION, AWS_DEFAULT_REGION, AWS_ENDPOINT_URL, AWS_ENDPOINT_URL_S3 } = process.env;
  const client = new S3Client({
    // Any region will do for a start, as Amazon names the right one.
    region: S3_REGION || AWS_REGION || AWS_DEFAULT_REGION || 'us-east-1',
    followRegionRedirects: true,
    endpoint: S3_ENDPOINT || undefined,
    forcePathStyle: Boolean(S3_ENDPOINT || AWS_ENDPOINT_URL_S3 || AWS_ENDPOINT_URL),
    credentials:
      S3_ENDPOINT && S3_ACCESS_KEY_ID && S3_SECRET_ACCESS_KEY
        ? { accessKeyId: S3_ACCESS_KEY_ID, secretAccessKey: S3_SECRET_ACCESS_KEY }
        : undefined,
  });
  const request = new GetObjectCommand({ Bucket: bucket, Key: key });
  const { Body } = await client.send(request, { abortSignal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!(Body instanceof Readable)) throw new Error('the answer has no body');
  return Body.once('close', () => client.destroy());
}

async function openInGoogleStorage(bucket: string, key: string): Promise<AsyncIterable<Uint8Array>> {
  const emulator = process.env.STORAGE_EMULATOR_HOST?.replace(/^(?!https?:\/\/)(?=.)/, 'http://').replace(/\/$/, '');
  const server = emulator || 'https://storage.googleapis.com';
  const response = await fetch(`${server}/storage/v1/b/${bucket}/o/${encodeURIComponent(key)}?alt=media`, {
    headers: await googleHeaders(Boolean(emulator)),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (response.ok && response.body) return response.body;
  await response.body?.cancel();
  throw Object.assign(new Error(`the server answered ${response.status}`), { status: response.status });
}

/** As in Google's own clients, an emulator is not sent the default credentials. */
async function googleHeaders(isEmulator: boolean): Promise<Record<string, string>> {
  const token = process.env.GOOGLE_OAUTH_ACCESS_TOKEN;
  if (token) return { authorization: `Bearer ${token}` };
  if (isEmulator) return {};
  const { GoogleAuth } = await import('google-auth-library');
  return Object.fromEntries(await new GoogleAuth({ scopes: READ_ONLY_SCOPE }).getRequestHeaders());
}
