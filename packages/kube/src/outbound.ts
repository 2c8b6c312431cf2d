import { readFile } from 'node:fs/promises';
import { rootCertificates } from 'node:tls';
import type { Dispatcher, RequestInit } from 'undici';
import { isLoopback } from './proxy.ts';

const SILENCE_MS = 60_000;

/** As PEM. The authority is trusted beside the usual ones. */
interface Certificates {
  ca?: string;
  cert?: string;
  key?: string;
}

/** To any server but a cluster: through the proxy that the environment names, trusting what helm and git would trust. */
export async function outboundConnection(url: URL, { ca, cert, key }: Certificates = {}): Promise<Dispatcher> {
  const { Agent, EnvHttpProxyAgent } = await undici();
  const tls = { ca: await authoritiesWith(ca), cert, key };
  const options = { connect: tls, headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS };
  if (isLoopback(url.hostname)) return new Agent(options);
  return new EnvHttpProxyAgent({ ...options, requestTls: tls, proxyTunnel: false });
}

/** `fetch` over such a connection. Node's own ignores the proxy and `SSL_CERT_FILE`. */
export async function outboundFetch(url: string, request: Omit<globalThis.RequestInit, 'dispatcher'>) {
  const { fetch } = await undici();
  const dispatcher = await outboundConnection(new URL(url));
  try {
    // Node's types and the package's describe two releases of the same classes.
    return (await fetch(url, { ...(request as RequestInit), dispatcher })) as unknown as Response;
  } finally {
    // It ends once the body has been read.
    dispatcher.close().catch(() => {});
  }
}

/** Loaded late, as most commands talk to clusters only. */
async function undici() {
  // A bundle has the exports of a CommonJS package only here, where the types list but some of them.
  return (await import('undici')).default as unknown as typeof import('undici');
}

async function authoritiesWith(own: string | undefined): Promise<string[] | undefined> {
  const files = [process.env.SSL_CERT_FILE, process.env.NODE_EXTRA_CA_CERTS].flatMap((file) => file || []);
  const ambient = await Promise.all(files.map((file) => readFile(file, 'utf8').catch(() => '')));
  const extra = [own, ...ambient].flatMap((text) => text || []);
  // Naming any authority replaces Node's own.
  return extra.length > 0 ? [...rootCertificates, ...extra] : undefined;
}
