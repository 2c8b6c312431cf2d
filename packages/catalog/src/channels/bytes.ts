import { DavitError } from '@davit/api';

const MAX_BYTES = 64_000_000;

/** Hashes cover bytes, so a channel's files are not decoded as they are read. */
export async function readBytes(stream: AsyncIterable<Uint8Array>, label: string): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    if ((size += chunk.length) > MAX_BYTES) throw new DavitError('too-large', `${label} is too large.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
