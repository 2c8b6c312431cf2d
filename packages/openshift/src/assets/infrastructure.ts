import { createHash } from 'node:crypto';
import { domainOf, platformOf, workerCount } from '../config/facts.ts';
import type { InstallConfig } from '../config/schema.ts';
import { asset } from '../graph.ts';
import { cloudProviderConfig } from './cloud-provider.ts';
import { clusterID, config } from './identity.ts';
import { trustBundle } from './network.ts';
import { configMap, configObject } from './objects.ts';
import { platformDetails } from './platform-details.ts';

export const infrastructure = asset(
  'Infrastructure',
  { config, clusterID, cloudProviderConfig, trustBundle },
  ({ config, clusterID: { infraID }, cloudProviderConfig }, run) => {
    const platform = platformOf(config) ?? 'none';
    const { type, spec, status } = platformDetails(infraID, run);
    const hasCloudConfig = cloudProviderConfig['cloud-provider-config.yaml'];
    const uid = createHash('md5').update(infraID).digest('hex').slice(0, 16);
    return {
      'cluster-infrastructure-02-config.yml': configObject('Infrastructure', {
        spec: {
          cloudConfig: hasCloudConfig ? { name: 'cloud-provider-config', key: 'config' } : undefined,
          platformSpec: { type, [platform]: spec },
        },
        status: {
          infrastructureName: infraID,
          apiServerURL: `https://api.${domainOf(config)}:6443`,
          apiServerInternalURI: `https://api-int.${domainOf(config)}:6443`,
          controlPlaneTopology: controlPlaneTopology(config),
          infrastructureTopology: infrastructureTopology(config),
          cpuPartitioning: config.cpuPartitioningMode ?? 'None',
          platform: type,
          platformStatus: { type, [platform]: status },
        },
      }),
      'cloud-controller-uid-config.yml':
        platform === 'gcp' &&
        configMap({ name: 'ingress-uid', namespace: 'kube-system' }, { uid, 'provider-uid': uid }),
    };
  },
);

function controlPlaneTopology({ controlPlane: { replicas }, arbiter }: InstallConfig): string {
  if (arbiter) return 'HighlyAvailableArbiter';
  if (replicas === 1) return 'SingleReplica';
  return replicas === 2 ? 'DualReplica' : 'HighlyAvailable';
}

function infrastructureTopology(config: InstallConfig): string {
  return (workerCount(config) || config.controlPlane.replicas) === 1 ? 'SingleReplica' : 'HighlyAvailable';
}
