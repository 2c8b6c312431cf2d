export type ProgramName =
  'etcd' | 'kube-apiserver' | 'kube-controller-manager' | 'kube-scheduler' | 'kubectl' | 'helm' | 'kustomize';

const kubernetesMinor = 34;
export const kubernetesVersion = `1.${kubernetesMinor}.3`;

interface Requirement {
  condaPackage: string;
  versionArgs: string[];
  accepts(this: void, major: number, minor: number): boolean;
}

const server: Requirement = {
  condaPackage: `kubernetes-server=${kubernetesVersion}`,
  versionArgs: ['--version'],
  // The three must agree with each other, and with the data that an earlier run stored.
  accepts: (major, minor) => major === 1 && minor === kubernetesMinor,
};

export const requirements: Record<ProgramName, Requirement> = {
  etcd: { condaPackage: 'etcd', versionArgs: ['--version'], accepts: (major, minor) => major === 3 && minor >= 4 },
  'kube-apiserver': server,
  'kube-controller-manager': server,
  'kube-scheduler': server,
  kubectl: {
    condaPackage: `kubernetes-client=${kubernetesVersion}`,
    versionArgs: ['version', '--client'],
    accepts: (major, minor) => major === 1 && Math.abs(minor - kubernetesMinor) <= 1,
  },
  helm: {
    condaPackage: 'kubernetes-helm',
    versionArgs: ['version', '--short'],
    // 3.13 brought --dry-run=server and --plain-http.
    accepts: (major, minor) => major > 3 || (major === 3 && minor >= 13),
  },
  kustomize: { condaPackage: 'kustomize', versionArgs: ['version'], accepts: (major) => major >= 5 },
};
