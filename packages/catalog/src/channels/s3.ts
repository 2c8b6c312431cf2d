import { Readable } from 'node:stream';
import { GetObjectCommand, S3Client } from '@aws-sdk/client-s3';

export async function openInS3(bucket: string, key: string, signal: AbortSignal): Promise<AsyncIterable<Uint8Array>> {
  // The SDK's notice about future Node releases is for Davit's maintainers, not for its users.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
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
  const { Body } = await client.send(request, { abortSignal: signal });
  if (!(Body instanceof Readable)) throw new Error('the answer has no body');
  return Body.once('close', () => client.destroy());
}
