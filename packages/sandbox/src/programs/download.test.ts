import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { listen, proxyVariables, scratchFolder } from '@davit/testbed';
import { create } from 'tar';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { downloadRelease } from './download.ts';

const script = '#!/bin/sh\necho it runs';
const sum = (content) => createHash('sha256').update(content).digest('hex');
const archive = await create({ gzip: true, cwd: scratchFolder({ 'v1/tool': script, 'v1/README': '' }) }, [
  'v1',
]).concat();
const files = {
  '/tool': script,
  '/tool.sha256': sum(script),
  '/tool.tar.gz': archive,
  '/SUMS': `${sum('other')}  other.tar.gz\n${sum(archive)}  tool.tar.gz\n`,
  '/wrong.sha256': sum('other'),
};
const server = createServer(({ url }, response) => {
  if (url === '/endless') response.writeHead(200, { 'content-length': 4 }).write('ab');
  else response.writeHead(url in files ? 200 : 404).end(files[url]);
});
beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => server.close().closeAllConnections());

function download(folder, file, checksums, member?, options = {}) {
  const base = `http://127.0.0.1:${server.address().port}`;
  const release = { url: `${base}/${file}`, checksumsUrl: `${base}/${checksums}`, member };
  return downloadRelease(release, join(folder, 'tool'), options);
}

test.each([
  ['tool', 'tool.sha256', undefined],
  ['tool.tar.gz', 'SUMS', 'v1/tool'],
])('installs %s, and nothing else', async (file, checksums, member) => {
  const folder = scratchFolder();
  await download(folder, file, checksums, member);
  expect(execFileSync(join(folder, 'tool'), { encoding: 'utf8' })).toBe('it runs\n');
  expect(readdirSync(folder)).toEqual(['tool']);
});

test.each([
  ['tool', 'wrong.sha256', 'but its makers list'],
  ['tool', 'SUMS', 'has no checksum for tool'],
  ['tool', 'absent', 'HTTP status 404'],
  ['absent', 'tool.sha256', 'HTTP status 404'],
])('keeps nothing of %s checked against %s', async (file, checksums, message) => {
  const folder = scratchFolder();
  await expect(download(folder, file, checksums)).rejects.toThrow(message);
  expect(readdirSync(folder)).toEqual([]);
});

test('reports progress, and can be cancelled halfway', async () => {
  const folder = scratchFolder();
  const cancel = new AbortController();
  const options = { signal: cancel.signal, onProgress: (message) => cancel.abort(new Error(message)) };
  await expect(download(folder, 'endless', 'tool.sha256', undefined, options)).rejects.toThrow('endless: 50%');
  expect(readdirSync(folder)).toEqual([]);
});

test("downloads through the environment's proxy", async () => {
  using proxy = await listen(({ url }, response) => response.end(files[new URL(url).pathname]));
  for (const [name, value] of Object.entries(proxyVariables(proxy))) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const folder = scratchFolder();
  const url = 'http://makers.invalid/tool';
  await downloadRelease({ url, checksumsUrl: `${url}.sha256` }, join(folder, 'tool'), {});
  expect(readdirSync(folder)).toEqual(['tool']);
});
