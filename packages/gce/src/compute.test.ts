import { listen, proxyVariables } from '@davit/testbed';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Compute } from './compute.ts';

test("calls go through the environment's proxy", async () => {
  using proxy = await listen((_request, response) => response.end('{"items": [{"name": "a"}]}'));
  for (const [name, value] of Object.entries(proxyVariables(proxy))) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const connection = { endpoint: 'http://compute.invalid', headers: async () => ({}) };
  expect(await new Compute(connection, 'project', {}).list()).toEqual([{ name: 'a' }]);
});
