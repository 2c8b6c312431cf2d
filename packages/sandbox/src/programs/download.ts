import { createHash } from 'node:crypto';
import { chmod, mkdir, mkdtemp, open, rename, rm } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { messageOf } from '@davit/api';
import { outboundFetch } from '@davit/kube';
import type { SlowStepOptions } from '../progress.ts';
import type { Release } from './releases.ts';

const stallMs = 60_000;

/** Puts a release's program at `destination`. Nothing is unpacked or made executable before its checksum matches. */
export async function downloadRelease(release: Release, destination: string, options: SlowStepOptions): Promise<void> {
  const fileName = posix.basename(new URL(release.url).pathname);
  const listing: Uint8Array[] = [];
  for await (const { chunk } of chunksOf(release.checksumsUrl, options.signal)) listing.push(chunk);
  const expected = checksumFor(fileName, Buffer.concat(listing).toString());
  if (!expected) throw new Error(`${release.checksumsUrl} has no checksum for ${fileName}`);

  await mkdir(dirname(destination), { recursive: true });
  const work = await mkdtemp(`${destination}-`);
  try {
    const download = join(work, 'download');
    const actual = await save(release.url, download, fileName, options);
    if (actual !== expected) throw new Error(`${release.url} has checksum ${actual}, but its makers list ${expected}`);
    if (release.member) {
      const { extract } = await import('tar');
      await extract({ file: download, cwd: work, strict: true, preserveOwner: false }, [release.member]);
    }
    const program = release.member ? join(work, release.member) : download;
    await chmod(program, 0o755);
    await rename(program, destination);
  } finally {
    await rm(work, { recursive: true, force: true });
  }
}

function checksumFor(fileName: string, listing: string): string | undefined {
  for (const line of listing.split('\n')) {
    const [, sum, name] = /^([0-9a-f]{64})(?:\s+\*?(\S+))?$/.exec(line.trim()) ?? [];
    if (sum && (name === undefined || name === fileName)) return sum;
  }
  return undefined;
}

async function save(url: string, path: string, label: string, { onProgress, signal }: SlowStepOptions) {
  const hash = createHash('sha256');
  const file = await open(path, 'w', 0o600);
  let received = 0;
  let reported = 0;
  try {
    for await (const { chunk, total } of chunksOf(url, signal)) {
      hash.update(chunk);
      await file.appendFile(chunk);
      received += chunk.length;
      const quarters = total ? Math.min(4, Math.floor((4 * received) / total)) : 0;
      if (quarters > reported) onProgress?.(`Downloading ${label}: ${quarters * 25}%`);
      reported = quarters;
    }
  } finally {
    await file.close();
  }
  return hash.digest('hex');
}

async function* chunksOf(url: string, signal?: AbortSignal): AsyncGenerator<{ chunk: Uint8Array; total: number }> {
  const stalled = new AbortController();
  const timer = setTimeout(() => stalled.abort(new Error('no answer for a minute')), stallMs);
  try {
    const response = await outboundFetch(url, {
      signal: AbortSignal.any([stalled.signal, ...(signal ? [signal] : [])]),
    });
    if (!response.ok || !response.body) throw new Error(`HTTP status ${response.status}`);
    const total = Number(response.headers.get('content-length'));
    for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
      timer.refresh();
      yield { chunk, total };
    }
  } catch (error) {
    signal?.throwIfAborted();
    // fetch says only "fetch failed", and keeps the reason in `cause`.
    throw new Error(`${url}: ${messageOf(error instanceof Error && error.cause ? error.cause : error)}`);
  } finally {
    clearTimeout(timer);
  }
}
