import { DavitError, stringAt } from '@davit/api';
import { decodeText, parseDocuments } from '@davit/manifest';

/** The files of an install folder, by their path in it. */
export type Folder = ReadonlyMap<string, Buffer>;

export const INSTALL_CONFIG = 'install-config.yaml';
export const STATE_FILE = '.davit-state.json';
export const CLUSTER_CONFIG = 'manifests/cluster-config.yaml';

export function isManifest(path: string): boolean {
  return /^manifests\/[^/\\]+\.(yaml|yml|json)$/.test(path);
}

/** Whether generating reads this file. */
export function isInstallFile(path: string): boolean {
  return [INSTALL_CONFIG, STATE_FILE].includes(path) || isManifest(path) || /^openshift\/[^/\\]+\.ya?ml$/.test(path);
}

export function byBytes(a: string, b: string): number {
  return Buffer.compare(Buffer.from(a), Buffer.from(b));
}

/** Undefined where the file is absent or is not YAML. */
export function documentsIn(bytes: Buffer | undefined): unknown[] | undefined {
  try {
    return bytes && parseDocuments(decodeText(bytes, ''), '');
  } catch (error) {
    if (error instanceof DavitError) return undefined;
    throw error;
  }
}

/** An existing `manifests/`, the user's own files included. Without cluster-config.yaml there is none. */
export function loadManifests(folder: Folder): { paths: string[]; installConfig: string } | undefined {
  const bytes = folder.get(CLUSTER_CONFIG);
  if (!bytes) return undefined;
  const [object] = parseDocuments(decodeText(bytes, CLUSTER_CONFIG), CLUSTER_CONFIG);
  const installConfig = stringAt(object, 'data', 'install-config');
  if (installConfig === undefined) {
    throw new DavitError('invalid-input', `${CLUSTER_CONFIG} has no data.install-config. Mend it or delete it.`);
  }
  return { paths: [...folder.keys()].filter(isManifest).sort(byBytes), installConfig };
}

/** The decoded value of a key of the Secret in a file of `manifests/`. */
export function secretValue(folder: Folder, file: string, key: string): string | undefined {
  const encoded = stringAt(documentsIn(folder.get(`manifests/${file}`))?.[0], 'data', key);
  return encoded && Buffer.from(encoded, 'base64').toString();
}

/** The installer deletes its input. This is as much of it as its output still holds. */
export function recoverInstallConfig(folder: Folder): string | undefined {
  const pullSecret = secretValue(folder, 'openshift-config-secret-pull-secret.yaml', '.dockerconfigjson') ?? '';
  const proxy = documentsIn(folder.get('manifests/cluster-proxy-01-config.yaml'))?.[0];
  return loadManifests(folder)
    ?.installConfig.replace(/^pullSecret: (""|'')$/m, () => `pullSecret: ${JSON.stringify(pullSecret)}`)
    .replace(/^( +(https?Proxy):) .*/gm, (line, start: string, key: string) => {
      const url = stringAt(proxy, 'spec', key);
      return url ? `${start} ${JSON.stringify(url)}` : line;
    });
}
