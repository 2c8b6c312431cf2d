import { readFile } from 'node:fs/promises';
import { DavitError, isRecord, messageOf } from '@davit/api';
import { decodeText } from '@davit/manifest';
import { GoogleAuth } from 'google-auth-library';

const SCOPE = 'https://www.googleapis.com/auth/compute';

/** Gives request headers from a credentials file or, without one, from Google's default credentials. */
export async function signIn(
  project: string,
  file: string | undefined,
): Promise<() => Promise<Record<string, string>>> {
  // Without the project, the library would ask gcloud and the metadata server for it.
  const auth = new GoogleAuth({
    scopes: SCOPE,
    projectId: project,
    credentials: file ? await readCredentials(file) : undefined,
  });
  auth.useJWTAccessWithScope = true;
  return async () => {
    try {
      return Object.fromEntries(await auth.getRequestHeaders());
    } catch (error) {
      const remedy = 'Set GOOGLE_OAUTH_ACCESS_TOKEN or GOOGLE_APPLICATION_CREDENTIALS.';
      throw new DavitError('cluster-unauthorized', `Cannot sign in to Google: ${messageOf(error)}\n${remedy}`);
    }
  };
}

async function readCredentials(file: string): Promise<object> {
  const bytes = await readFile(file).catch((error: unknown) => {
    throw new DavitError('invalid-input', `Cannot read the credentials: ${messageOf(error)}.`);
  });
  try {
    const parsed: unknown = JSON.parse(decodeText(bytes, file));
    if (isRecord(parsed)) return parsed;
  } catch {
    // The parser's message would quote the key.
  }
  throw new DavitError('invalid-input', `${file} is not a Google credentials file in JSON.`);
}
