import { GoogleAuth } from 'google-auth-library';

const READ_ONLY_SCOPE = 'https://www.googleapis.com/auth/devstorage.read_only';

export async function openInGoogleStorage(
  bucket: string,
  key: string,
  signal: AbortSignal,
): Promise<AsyncIterable<Uint8Array>> {
  const emulator = process.env.STORAGE_EMULATOR_HOST?.replace(/^(?!https?:\/\/)(?=.)/, 'http://').replace(/\/$/, '');
  const server = emulator || 'https://storage.googleapis.com';
  const response = await fetch(`${server}/storage/v1/b/${bucket}/o/${encodeURIComponent(key)}?alt=media`, {
    headers: await googleHeaders(Boolean(emulator)),
    signal,
  });
  if (response.ok && response.body) return response.body;
  await response.body?.cancel();
  throw Object.assign(new Error(`the server answered ${response.status}`), { status: response.status });
}

/** As in Google's own clients, an emulator is not sent the default credentials. */
async function googleHeaders(isEmulator: boolean): Promise<Record<string, string>> {
  const token = process.env.GOOGLE_OAUTH_ACCESS_TOKEN;
  if (token) return { authorization: `Bearer ${token}` };
  if (isEmulator) return {};
  return Object.fromEntries(await new GoogleAuth({ scopes: READ_ONLY_SCOPE }).getRequestHeaders());
}
