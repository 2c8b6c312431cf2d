import { redactedYaml } from '../config/redact.ts';
import { asset } from '../graph.ts';
import { clusterID, config } from './identity.ts';
import { configMap, configObject, secret } from './objects.ts';

/** The release whose rules these assets follow. */
const RELEASE = '4.21';

export const clusterConfig = asset('ClusterConfig', { config }, ({ config }) => {
  const description = 'The install-config that this cluster was made from. The cluster may have changed since.';
  return {
    'cluster-config.yaml': configMap(
      {
        name: 'cluster-config-v1',
        namespace: 'kube-system',
        annotations: { 'kubernetes.io/description': description },
      },
      { 'install-config': redactedYaml(config) },
    ),
  };
});

export const clusterVersion = asset('CVOOverrides', { config, clusterID }, ({ config, clusterID }) => ({
  'cvo-overrides.yaml': configObject('ClusterVersion', {
    // The kind has no namespace, but the installer's file names one.
    metadata: { name: 'version', namespace: 'openshift-cluster-version' },
    spec: { channel: `stable-${RELEASE}`, clusterID: clusterID.clusterID, capabilities: config.capabilities },
  }),
}));

export const kubeCloudConfig = asset('KubeCloudConfig', {}, () => ({
  'kube-cloud-config.yaml': secret({ name: 'kube-cloud-cfg', namespace: 'kube-system' }, 'Opaque', { config: '' }),
}));
