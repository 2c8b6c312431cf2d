import type { CarriedFile } from '@davit/api';
import { strFromU8, strToU8, zipSync } from 'fflate';

const UNIX = 3;
const REGULAR_FILE = 0o100000;
/** An install folder also holds logs, Ignition files and the kubeconfig, which should not leave this machine. */
const INSTALL_FILE = /^(install-config\.yaml|\.davit-state\.json|(manifests|openshift)\/[^/]+\.(ya?ml|json))$/;

export async function carry(file: File, path: string): Promise<CarriedFile> {
  return { path, base64: btoa(strFromU8(new Uint8Array(await file.arrayBuffer()), true)) };
}

export async function carryInstallFolder(picked: File[]): Promise<{ name: string; files: CarriedFile[] }> {
  const entries = picked.map((file) => ({ file, path: file.webkitRelativePath.replace(/^[^/]*\//, '') }));
  const files = entries.filter(({ path }) => INSTALL_FILE.test(path)).map(({ file, path }) => carry(file, path));
  return { name: picked[0]?.webkitRelativePath.split('/')[0] ?? 'Imported', files: await Promise.all(files) };
}

/** Secret files unpack with mode 0600. */
export function saveArchive(name: string, files: CarriedFile[]): void {
  const entries = files.map(({ path, base64, secret }): [string, [Uint8Array, { os: number; attrs: number }]] => [
    path,
    [strToU8(atob(base64), true), { os: UNIX, attrs: (REGULAR_FILE | (secret ? 0o600 : 0o644)) * 0x10000 }],
  ]);
  const link = document.createElement('a');
  link.href = URL.createObjectURL(
    new Blob([new Uint8Array(zipSync(Object.fromEntries(entries)))], { type: 'application/zip' }),
  );
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}
