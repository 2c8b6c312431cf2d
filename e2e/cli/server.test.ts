import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { routes } from '@davit/api';
import { davitFor, scratchFolder } from '@davit/testbed';
import { afterAll, expect, test } from 'vitest';
import { served } from './workbench.ts';

const config = {
  clusters: [{ name: 'dead', cluster: { server: 'https://me:MARKER@127.0.0.1:1' } }],
  users: [{ name: 'me', user: { token: 'MARKER' } }],
  contexts: [{ name: 'dead', context: { cluster: 'dead', user: 'me' } }],
};
const davit = davitFor(join(scratchFolder({ config: JSON.stringify(config) }), 'config'));
const server = await served(davit);
afterAll(() => server[Symbol.asyncDispose]());
const { origin, token } = server;
const authorization = `Bearer ${token}`;

test('no route answers without the token', async () => {
  for (const { method, path } of [...Object.values(routes), { method: 'GET', path: '/events' }]) {
    const response = await fetch(`${origin}/api${path.replaceAll(':', '')}`, {
      method,
      headers: { authorization: 'Bearer wrong' },
    });
    expect([path, response.status, response.headers.get('content-type')]).toEqual([
      path,
      401,
      expect.stringContaining('application/problem+json'),
    ]);
  }
});

test('the launch link becomes a cookie that scripts and other sites cannot use', async () => {
  const response = await fetch(`${origin}//elsewhere.example/page?token=${token}&q=1`, { redirect: 'manual' });
  expect(response.headers.get('location')).toBe('/elsewhere.example/page?q=1');
  const cookie = response.headers.get('set-cookie');
  expect(cookie).toMatch(/HttpOnly; SameSite=Strict/);
  const clusters = await (await fetch(`${origin}/api/clusters`, { headers: { cookie: cookie.split(';')[0] } })).text();
  expect(clusters).toContain('"dead"');
  expect(clusters).not.toContain('MARKER');
  expect((await fetch(`${origin}/?token=wrong`, { redirect: 'manual' })).headers.get('set-cookie')).toBeNull();
});

test('another Host or Origin is refused', async () => {
  for (const headers of [
    { host: 'rebound.example' },
    { origin: 'http://other.example' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
  ]) {
    const [response] = await once(
      request(`${origin}/api/clusters`, { headers: { authorization, ...headers } }).end(),
      'response',
    );
    expect([headers, response.resume().statusCode]).toEqual([headers, 403]);
  }
});

test.each([
  [415, 'text/plain', '{}'],
  [400, 'application/json', '{"password": MARKER'],
  [400, 'application/json', '{"action": "explode"}'],
  [413, 'application/json', JSON.stringify({ padding: 'x'.repeat(20_000_000) })],
  [502, 'application/json', '{"action": "enable", "addons": [{"addon": "registry"}]}'],
])('a change answers %i with a problem that quotes no input', async (status, type, body) => {
  const response = await fetch(`${origin}/api/clusters/dead/plans`, {
    method: 'POST',
    headers: { authorization, 'content-type': type },
    body,
  });
  const problem = await response.json();
  expect(problem).toMatchObject({ status, type: expect.any(String), detail: expect.any(String) });
  expect(problem.detail + server.output()).not.toContain('MARKER');
});

test('the page comes with a strict content security policy', async () => {
  const policy = (await fetch(`${origin}/clusters/dead/addons`)).headers.get('content-security-policy');
  expect(policy).toMatch(/default-src 'self'.*frame-ancestors 'none'/);
  expect(policy).not.toContain('unsafe');
});

test('the API describes each of its routes', async () => {
  const { paths } = await (await fetch(`${origin}/api/openapi.json`, { headers: { authorization } })).json();
  const described = Object.values(paths).flatMap((methods) =>
    Object.values(methods).map(({ operationId }) => operationId),
  );
  expect(described).toEqual(expect.arrayContaining(Object.keys(routes)));
});

test('an address beyond loopback needs a token that is set on purpose', async () => {
  expect(await davit.run(['serve', '--host', '0.0.0.0'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('DAVIT_TOKEN'),
  });
});
