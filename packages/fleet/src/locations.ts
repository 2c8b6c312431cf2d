import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import envPaths from 'env-paths';

export function davitHome(): string {
  return resolve(process.env.DAVIT_HOME || envPaths('davit', { suffix: '' }).data);
}

export function sandboxFolder(): string {
  return join(davitHome(), 'sandbox');
}

/** As kubectl chooses them: the flag, else `KUBECONFIG`, else the default. */
export function kubeconfigFiles(flag: string | undefined): string[] {
  const listed = flag ? [flag] : (process.env.KUBECONFIG ?? '').split(delimiter).filter(Boolean);
  return listed.length > 0 ? listed.map((file) => resolve(file)) : [join(homedir(), '.kube', 'config')];
}
