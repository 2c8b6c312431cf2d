import { DavitError, fieldAt, isRecord, listAt, stringAt } from '@davit/api';
import { decodeText, readDocuments } from '@davit/manifest';
import { basicAuthorization, downloadBytes, parseUrl, publicForm } from '../download.ts';
import { factsFrom, isLibrary } from './chart.ts';
import { type ListedChart, newestFirst, type Release, type Remote } from './chart-repository.ts';
import { helmAccess } from './helm-access.ts';

/** A repository with an index.yaml. */
export function httpRemote(location: string, caFile: string | undefined): Remote {
  const index = parseUrl(location);
  index.pathname = index.pathname.replace(/\/*(index\.yaml)?$/, '/index.yaml');
  const label = publicForm(index).replace(/\/index\.yaml$/, '');

  async function get(url: URL): Promise<Uint8Array> {
    const { sharesCredentials, ...known } = await helmAccess(label);
    const trust = { caFile: caFile ?? known.caFile };
    // An index may point anywhere, and the credentials must not follow it.
    if (url.origin !== index.origin && !sharesCredentials) return downloadBytes(url, trust);
    return downloadBytes(url, { ...known, ...trust, authorization: basicAuthorization(index) ?? known.authorization });
  }

  return {
    label,
    index: async () => parseIndex(await get(index), publicForm(index)),
    async archive({ url }) {
      if (!URL.canParse(url, index.href) || !/^https?:$/.test(new URL(url, index).protocol))
        throw new DavitError(
          'invalid-input',
          `${label} keeps this chart at an address that is not http(s). If it is oci://, enable that.`,
        );
      const address = new URL(url, index);
      if (!URL.canParse(url)) address.search ||= index.search;
      return get(address);
    },
  };
}

function parseIndex(bytes: Uint8Array, label: string): ListedChart[] {
  const text = decodeText(bytes, label);
  const [document] = /^\s*</.test(text) ? [] : readDocuments(text, label, { isText: () => true });
  const entries = fieldAt(document?.value, 'entries');
  if (!isRecord(entries)) throw new DavitError('not-found', `${label} is not the index of a Helm repository.`);
  return Object.keys(entries).flatMap((name) => {
    const versions = listAt(entries, name).toSorted((a, b) => newestFirst(factsFrom(a).version, factsFrom(b).version));
    const releases = versions.flatMap((version) => releaseOf(version) ?? []);
    const { description, home } = factsFrom(versions[0]);
    return releases.length > 0 ? [{ name, description, home, isLibrary: isLibrary(versions[0]), releases }] : [];
  });
}

function releaseOf(entry: unknown): Release | undefined {
  const { version } = factsFrom(entry);
  const [url] = listAt(entry, 'urls');
  const digest = /^(?:sha256:)?([\da-f]{64})$/.exec(stringAt(entry, 'digest')?.toLowerCase() ?? '')?.[1];
  return version && typeof url === 'string' ? { version, url, digest } : undefined;
}
