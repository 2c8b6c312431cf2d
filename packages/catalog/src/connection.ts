import { readFile } from 'node:fs/promises';
import { rootCertificates } from 'node:tls';
import { isLoopback } from '@davit/kube';
import { Agent, type Dispatcher, EnvHttpProxyAgent } from 'undici';
import { unreadable } from './addon-files.ts';

const SILENCE_MS = 60_000;

/** How a private server is reached. */
export interface Access {
  authorization?: string;
  caFile?: string;
  certFile?: string;
  keyFile?: string;
}

/** Through the proxy that the environment names, trusting what helm and git would trust. */
export async function connectionTo(url: URL, access: Access): Promise<Dispatcher> {
  const tls = url.protocol === 'https:' ? await tlsOptions(access) : {};
  const options = { connect: tls, headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS };
  if (isLoopback(url.hostname)) return new Agent(options);
  return new EnvHttpProxyAgent({ ...options, requestTls: tls, proxyTunnel: false });
}

async function tlsOptions({ caFile, certFile, keyFile }: Access) {
  const read = async (file: string | undefined) => (file ? readFile(file, 'utf8').catch(unreadable(file)) : undefined);
  const ambient = [process.env.SSL_CERT_FILE, process.env.NODE_EXTRA_CA_CERTS].map((file) =>
    read(file).catch(() => ''),
  );
  const extra = (await Promise.all([read(caFile), ...ambient])).flatMap((text) => text || []);
  return {
    // Naming any authority replaces Node's own.
    ca: extra.length > 0 ? [...rootCertificates, ...extra] : undefined,
    cert: await read(certFile),
    key: await read(keyFile),
  };
}
