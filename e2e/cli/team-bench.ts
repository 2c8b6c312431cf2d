import { once } from 'node:events';
import { createServer } from 'node:http';
import { routes } from '@davit/api';
import { davitFor, manifestText } from '@davit/testbed';
import { expect, vi } from 'vitest';

/** One replica, with a home folder of its own. */
export async function startReplica(kubeconfig: string, env: Record<string, string>) {
  const server = davitFor(kubeconfig).start(['serve', '--team', '--port', '0', '-o', 'json'], { env });
  await vi.waitFor(() => expect(server.output()).toContain('"link"'), 60_000);
  const origin = /"url":"([^"]+)"/.exec(server.output())[1];
  await vi.waitFor(async () => expect((await fetch(`${origin}/readyz`)).status).toBe(200), 60_000);
  const log = (message: string) =>
    server
      .output()
      .split('\n')
      .filter((line) => line.endsWith(`"msg":"${message}"}`))
      .map((line) => JSON.parse(line));
  const stop = async (signal: NodeJS.Signals = 'SIGTERM') => {
    server.child.kill(signal);
    return (await server.ended).status;
  };
  return { origin, log, stop, share: () => log('clusters assigned').at(-1) };
}

/** Calls a route on the cluster `home`, and rejects with the status and the detail of a problem. */
export function caller(origin: string, cookie: string) {
  return async (route: string, parameters: object = {}, input: object = {}) => {
    const { method, path } = routes[route];
    const url = `${origin}/api${path.replace(/:(\w+)/g, (_, name) => ({ cluster: 'home', ...parameters })[name])}`;
    const headers = { cookie, 'content-type': 'application/json' };
    const response = await (method === 'GET'
      ? fetch(`${url}?${new URLSearchParams(input).toString()}`, { headers })
      : fetch(url, { method, headers, body: JSON.stringify(input) }));
    const body = await response.json();
    if (!response.ok) throw new Error(`${response.status} ${body.detail}`);
    return body;
  };
}

export async function openStream(origin: string, cookie: string) {
  const response = await fetch(`${origin}/api/events`, { headers: { cookie } });
  const stream = { text: '', ended: false };
  const read = async () => {
    for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) stream.text += chunk;
  };
  const end = () => {
    stream.ended = true;
  };
  read().then(end, end);
  return stream;
}

/** Serves each list of objects as `NAME.yaml`. */
export async function serveManifests(addons: Record<string, object[]>) {
  const server = createServer(({ url }, response) => response.end(manifestText(addons[url.slice(1, -'.yaml'.length)])));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  server.unref();
  return (name: string) => `http://127.0.0.1:${server.address().port}/${name}.yaml`;
}
