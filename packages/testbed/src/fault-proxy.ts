import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { Agent, request as httpsRequest } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { scratchFolder } from './scratch-folder.ts';

export interface ProxiedRequest {
  method: string;
  /** Without the query. */
  path: string;
  query: URLSearchParams;
  body: string;
  /** It may change something that is stored. */
  isWrite: boolean;
}

export type Fault =
  /** `after` lets the API server do the work, and loses its answer. */
  | { drop: 'before' | 'after'; onDrop?: () => void }
  | { status: number; message: string }
  /** The API server's answer is held back until this resolves. */
  | { holdAnswer: () => Promise<unknown> };

export interface FaultProxy {
  server: string;
  /** Leads through the proxy. */
  kubeconfig: string;
  /** Asked about each request, which waits for the answer. Without a fault the request goes through. */
  intercept: ((request: ProxiedRequest) => Fault | undefined | Promise<Fault | undefined>) | undefined;
  /** The writes that the API server has accepted. */
  writes: (ProxiedRequest & { status: number })[];
  /** Asks the API server itself, as someone other than Davit. Undefined for a 404. */
  direct(this: void, method: string, path: string, body?: object): Promise<unknown>;
  [Symbol.dispose](): void;
}

interface SandboxKubeconfig {
  clusters: [{ cluster: { server: string; 'certificate-authority-data': string } }];
  users: [{ user: Record<'client-certificate-data' | 'client-key-data', string> }];
}

/** Stands on loopback between Davit and the API server of a test cluster, and breaks the requests that it is told to. */
export async function startFaultProxy(kubeconfig: string): Promise<FaultProxy> {
  const { clusters, users } = JSON.parse(readFileSync(kubeconfig, 'utf8')) as SandboxKubeconfig;
  const [[{ cluster }], [{ user }]] = [clusters, users];
  const pem = (data: string) => Buffer.from(data, 'base64');
  const agent = new Agent({
    keepAlive: true,
    ca: pem(cluster['certificate-authority-data']),
    cert: pem(user['client-certificate-data']),
    key: pem(user['client-key-data']),
  });
  const { hostname, port } = new URL(cluster.server);
  const send = (method: string, path: string, headers: IncomingMessage['headers'], body: string) =>
    new Promise<IncomingMessage>((resolve, reject) => {
      httpsRequest({ hostname, port, path, method, headers, agent }, resolve).on('error', reject).end(body);
    });

  async function relay(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const { method = 'GET', url = '/', headers } = incoming;
    const { pathname: path, searchParams: query } = new URL(url, cluster.server);
    const isWrite = method !== 'GET' && !query.has('dryRun') && !path.endsWith('reviews');
    const request = { method, path, query, isWrite, body: await textOf(incoming) };
    const fault = await proxy.intercept?.(request);
    // The API server, too, abandons a request whose sender has gone.
    if (incoming.socket.destroyed) return;
    if (fault && 'status' in fault) return refuse(outgoing, request, fault);
    const dropping = fault && 'drop' in fault ? fault : undefined;
    if (dropping?.drop !== 'before') {
      const answer = await send(method, url, headers, request.body);
      const { statusCode: status = 0 } = answer;
      if (isWrite && status < 300) proxy.writes.push({ ...request, status });
      if (fault && 'holdAnswer' in fault) await fault.holdAnswer();
      if (!dropping) {
        outgoing.writeHead(status, answer.headers).flushHeaders();
        return pipeline(answer, outgoing);
      }
      answer.destroy();
    }
    dropping.onDrop?.();
    outgoing.destroy();
  }

  const server = createServer((incoming, outgoing) => void relay(incoming, outgoing).catch(() => outgoing.destroy()));
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const proxy: FaultProxy = {
    server: origin,
    kubeconfig: kubeconfigFor(origin),
    intercept: undefined,
    writes: [],
    async direct(method, path, body) {
      const type = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json';
      const answer = await send(method, path, { 'content-type': type }, body ? JSON.stringify(body) : '');
      const text = await textOf(answer);
      if (answer.statusCode === 404) return undefined;
      if ((answer.statusCode ?? 0) >= 300) throw new Error(`${method} ${path}: ${text}`);
      return JSON.parse(text) as unknown;
    },
    [Symbol.dispose]() {
      server.close().closeAllConnections();
      agent.destroy();
    },
  };
  return proxy;
}

/** In the API server's own forms: plain text for a 429, and an event inside a 200 for a watch that has expired. */
function refuse(outgoing: ServerResponse, { query }: ProxiedRequest, fault: Extract<Fault, { status: number }>): void {
  const { status: code, message } = fault;
  const status = { apiVersion: 'v1', kind: 'Status', status: 'Failure', code, message };
  if (code === 429) outgoing.writeHead(code, { 'retry-after': '1' }).end(message);
  else if (code === 410 && query.has('watch')) outgoing.end(`${JSON.stringify({ type: 'ERROR', object: status })}\n`);
  else outgoing.writeHead(code, { 'content-type': 'application/json' }).end(JSON.stringify(status));
}

function kubeconfigFor(server: string): string {
  const config = JSON.stringify({
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': 'proxied',
    clusters: [{ name: 'proxied', cluster: { server } }],
    users: [{ name: 'proxied', user: {} }],
    contexts: [{ name: 'proxied', context: { cluster: 'proxied', user: 'proxied' } }],
  });
  return join(scratchFolder({ config }), 'config');
}

async function textOf(message: IncomingMessage): Promise<string> {
  return Buffer.concat((await message.toArray()) as Buffer[]).toString();
}
