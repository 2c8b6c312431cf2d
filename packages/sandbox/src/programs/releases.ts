import { kubernetesVersion, type ProgramName } from './requirements.ts';

export interface Release {
  url: string;
  /** A SHA-256 sum alone, or lines as `sha256sum` prints them. */
  checksumsUrl: string;
  /** The program's path inside a .tar.gz. Absent when the download is the program itself. */
  member?: string;
}

const architectures: Record<string, string> = { x64: 'amd64', arm64: 'arm64' };

/** Where a program's makers publish it, if they do for this platform as a plain program or a .tar.gz. */
export function releaseOf(name: ProgramName, platform: string, architecture: string): Release | undefined {
  const os = platform === 'win32' ? 'windows' : platform;
  const arch = architectures[architecture];
  if (!arch || !['linux', 'darwin', 'windows'].includes(os)) return undefined;
  const exe = os === 'windows' ? '.exe' : '';

  switch (name) {
    case 'etcd': {
      if (os !== 'linux') return undefined;
      const base = 'https://github.com/etcd-io/etcd/releases/download/v3.6.5';
      const folder = `etcd-v3.6.5-linux-${arch}`;
      return { url: `${base}/${folder}.tar.gz`, checksumsUrl: `${base}/SHA256SUMS`, member: `${folder}/etcd` };
    }
    case 'helm': {
      const url = `https://get.helm.sh/helm-v4.2.0-${os}-${arch}.tar.gz`;
      return { url, checksumsUrl: `${url}.sha256sum`, member: `${os}-${arch}/helm${exe}` };
    }
    case 'kustomize': {
      if (os === 'windows') return undefined;
      const base = 'https://github.com/kubernetes-sigs/kustomize/releases/download/kustomize%2Fv5.8.1';
      const url = `${base}/kustomize_v5.8.1_${os}_${arch}.tar.gz`;
      return { url, checksumsUrl: `${base}/checksums.txt`, member: 'kustomize' };
    }
    default: {
      if (name !== 'kubectl' && os !== 'linux') return undefined;
      const url = `https://dl.k8s.io/release/v${kubernetesVersion}/bin/${os}/${arch}/${name}${exe}`;
      return { url, checksumsUrl: `${url}.sha256` };
    }
  }
}
