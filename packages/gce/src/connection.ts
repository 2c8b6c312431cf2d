import { DavitError } from '@davit/api';

const GOOGLE = 'https://compute.googleapis.com/compute/v1';

export interface ComputeSettings {
  endpoint?: string;
  /** The path of a Google credentials file. */
  credentials?: string;
}

export interface Connection {
  endpoint: string;
  headers(): Promise<Record<string, string>>;
}

/** Settings that are not given come from the environment. This is the only code that looks for credentials. */
export async function connect(project: string, settings: ComputeSettings): Promise<Connection> {
  const { DAVIT_GCE_ENDPOINT, GOOGLE_OAUTH_ACCESS_TOKEN: token, GOOGLE_APPLICATION_CREDENTIALS } = process.env;
  const endpoint = checkedEndpoint(settings.endpoint || DAVIT_GCE_ENDPOINT || GOOGLE);
  const file = settings.credentials || GOOGLE_APPLICATION_CREDENTIALS;
  if (token && !settings.credentials) {
    if (!/^[!-~]+$/.test(token.trim()))
      throw new DavitError('invalid-input', 'GOOGLE_OAUTH_ACCESS_TOKEN is not a token.');
    return { endpoint, headers: () => Promise.resolve({ authorization: `Bearer ${token.trim()}` }) };
  }
  // The machine's own identity is for Google alone: another server gets only what was named for it.
  if (!file && !new URL(endpoint).hostname.endsWith('.googleapis.com'))
    return { endpoint, headers: () => Promise.resolve({}) };

  const { signIn } = await import('./google-sign-in.ts');
  return { endpoint, headers: await signIn(project, file || undefined) };
}

function checkedEndpoint(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  const isLocal = url?.protocol === 'http:' && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
  if (!url || !(url.protocol === 'https:' || isLocal)) {
    throw new DavitError('invalid-input', 'The Compute endpoint must be an https URL, or an http one on this machine.');
  }
  return url.origin + (url.pathname.replace(/\/+$/, '') || '/compute/v1');
}
