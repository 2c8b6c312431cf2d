import { unescape } from 'node:querystring';
import { DavitError, stringAt } from '@davit/api';
import { readText } from './addon-files.ts';

const TIMEOUT_SECONDS = 60;

export function parseUrl(reference: string): URL {
  const url = URL.canParse(reference) ? new URL(reference) : undefined;
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  throw new DavitError('invalid-input', "An addon's URL must be a valid http:// or https:// address.");
}

/** The URL without its credentials and query, either of which may be secret. */
export function publicForm(url: URL): string {
  return url.origin + url.pathname;
}

export async function download(url: URL): Promise<string> {
  const label = publicForm(url);
  const signal = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  try {
    const response = await fetch(label + url.search, { headers: credentialsOf(url), signal });
    if (!response.ok || !response.body) {
      await response.body?.cancel();
      throw new DavitError(
        response.status === 404 ? 'not-found' : 'unreachable',
        `${label} answered ${response.status}.`,
      );
    }
    const text = await readText(response.body, label);
    if (/^\s*<(!doctype|html)/i.test(text)) {
      throw new DavitError('invalid-input', `${label} is a web page, not a manifest. Give the URL of the raw file.`);
    }
    return text;
  } catch (error) {
    if (error instanceof DavitError) throw error;
    // Only the code is shown, since the message may hold the whole URL.
    const code = stringAt(error, 'cause', 'code') ?? 'the request failed';
    const cause = signal.aborted ? `it took more than ${TIMEOUT_SECONDS} seconds` : code;
    throw new DavitError('unreachable', `Cannot download ${label}: ${cause}.`);
  }
}

/** `fetch` refuses credentials in a URL. It drops this header when a redirect leaves the origin. */
function credentialsOf({ username, password }: URL): Record<string, string> {
  if (!username && !password) return {};
  return { authorization: `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}` };
}
