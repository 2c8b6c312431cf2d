import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { createServer as createTlsServer, type ServerOptions } from 'node:https';
import type { AddressInfo } from 'node:net';

/** Answers on loopback until it is disposed of. */
export async function listen(handler: (...exchange: Parameters<RequestListener>) => unknown, tls?: ServerOptions) {
  const server = (tls ? createTlsServer(tls, handler) : createServer(handler)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    host,
    url: `${tls ? 'https' : 'http'}://${host}`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}

/** The variables that send every outside request to this proxy, which alone sees the name of a host in `.invalid`. */
export function proxyVariables({ url }: { url: string }): Record<string, string> {
  return { HTTP_PROXY: url, http_proxy: url, HTTPS_PROXY: url, https_proxy: url, NO_PROXY: '', no_proxy: '' };
}
