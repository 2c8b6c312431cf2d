import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { listen, scratchFolder } from '@davit/testbed';
import { afterEach, expect, test, vi } from 'vitest';
import { checkOut } from './check-out.ts';

afterEach(() => vi.unstubAllEnvs());

function repository(hash) {
  const cwd = scratchFolder({ 'a.yaml': '' });
  const author = ['-c', 'user.name=a', '-c', 'user.email=a@example.com', '-c', 'commit.gpgSign=false'];
  const git = (...args) => execFileSync('git', [...author, ...args], { cwd });
  git('init', '--quiet', '--template=', `--object-format=${hash}`);
  git('add', '.');
  git('commit', '--message=One');
  git('update-server-info');
  return cwd;
}

async function filesFrom(location) {
  const folder = scratchFolder();
  await checkOut({ name: 'team', kind: 'git', location }, folder);
  return readdirSync(folder);
}

const plain = repository('sha1');
async function serveFile({ url }, response) {
  const content = await readFile(join(plain, '.git', url.split('?')[0])).catch(() => undefined);
  response.writeHead(content ? 200 : 404).end(content);
}

test("fetches a repository of either hash, whatever git's own default", async () => {
  expect(await filesFrom(repository('sha256'))).toEqual(['a.yaml']);
  vi.stubEnv('GIT_DEFAULT_HASH', 'sha256');
  expect(await filesFrom(plain)).toEqual(['a.yaml']);
});

test('fetches from a plain web server, with the password of the URL', async () => {
  const expected = `Basic ${btoa('me:$a "b"@%s')}`;
  using server = await listen((request, response) => {
    if (request.headers.authorization === expected) void serveFile(request, response);
    else response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end();
  });
  expect(await filesFrom(`http://me:${encodeURIComponent('$a "b"@%s')}@${server.host}/`)).toEqual(['a.yaml']);
});

test('the password does not follow a repository that has moved', async () => {
  const received = new Set();
  using there = await listen((request, response) => {
    received.add(request.headers.authorization);
    void serveFile(request, response);
  });
  using here = await listen(({ url }, response) => response.writeHead(302, { location: there.url + url }).end());
  expect(await filesFrom(`http://me:hunter2@${here.host}/`)).toEqual(['a.yaml']);
  expect([...received]).toEqual([undefined]);
});
