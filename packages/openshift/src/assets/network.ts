import { certificatesIn } from '../config/access-rules.ts';
import { cloudOf, domainOf, isAzureStack, machineCidrs } from '../config/facts.ts';
import type { InstallConfig } from '../config/schema.ts';
import { byBytes } from '../folder.ts';
import { asset } from '../graph.ts';
import { config } from './identity.ts';
import { configMap, configObject, operatorObject } from './objects.ts';

const EDGE_MTU = 1200;
const METADATA_ADDRESS = '169.254.169.254';
const AZURE_PLATFORM_ADDRESS = '168.63.129.16';
const TRUST_BUNDLE = 'user-ca-bundle';

export const networking = asset('Networking', { config }, ({ config }) => {
  const { networkType, serviceNetwork, clusterNetworkMTU, ovnKubernetesConfig } = config.networking;
  const clusterNetwork = config.networking.clusterNetwork.map(({ cidr, hostPrefix }) => ({
    cidr,
    hostPrefix: hostPrefix || undefined,
  }));
  const mtu = clusterNetworkMTU || (config.compute.some(({ name }) => name === 'edge') ? EDGE_MTU : undefined);
  const ipv4 = ovnKubernetesConfig?.ipv4?.internalJoinSubnet ? ovnKubernetesConfig.ipv4 : undefined;
  return {
    'cluster-network-02-config.yml': configObject('Network', {
      spec: { clusterNetwork, serviceNetwork, networkType, externalIP: { policy: {} } },
    }),
    'cluster-network-03-config.yml':
      networkType === 'OVNKubernetes' &&
      (mtu ?? ipv4) !== undefined &&
      operatorObject(
        'Network',
        { name: 'cluster' },
        {
          managementState: 'Managed',
          clusterNetwork,
          serviceNetwork,
          defaultNetwork: { type: networkType, ovnKubernetesConfig: { mtu, ipv4 } },
        },
      ),
  };
});

export const trustBundle = asset(
  'AdditionalTrustBundleConfig',
  { config },
  ({ config: { additionalTrustBundle } }) => ({
    'user-ca-bundle-config.yaml':
      additionalTrustBundle !== undefined &&
      configMap(
        {
          name: TRUST_BUNDLE,
          namespace: 'openshift-config',
          annotations: { 'openshift.io/owning-component': 'End User' },
        },
        { 'ca-bundle.crt': certificatesIn(additionalTrustBundle).join('') },
      ),
  }),
);

export const proxy = asset('Proxy', { config, networking }, ({ config }) => {
  const { proxy, additionalTrustBundle, additionalTrustBundlePolicy } = config;
  const isTrusted = additionalTrustBundle && (proxy || additionalTrustBundlePolicy === 'Always');
  return {
    'cluster-proxy-01-config.yaml': configObject('Proxy', {
      spec: { ...proxy, trustedCA: isTrusted ? { name: TRUST_BUNDLE } : undefined },
      status: proxy && { ...proxy, noProxy: proxy.noProxy === '*' ? '*' : noProxyOf(config) },
    }),
  };
});

/** The cluster computes this list too, and installation fails if the two differ by a byte. */
function noProxyOf(config: InstallConfig): string {
  const { aws, gcp, azure } = config.platform;
  const entries = [
    '127.0.0.1',
    'localhost',
    '.svc',
    '.cluster.local',
    `api-int.${domainOf(config)}`,
    ...machineCidrs(config),
    ...config.networking.clusterNetwork.map(({ cidr }) => cidr),
    ...config.networking.serviceNetwork,
    ...(config.proxy?.noProxy?.split(',') ?? []),
    cloudOf(config) && METADATA_ADDRESS,
    aws && (aws.region === 'us-east-1' ? '.ec2.internal' : `.${aws.region}.compute.internal`),
    ...(gcp ? ['metadata', 'metadata.google.internal', 'metadata.google.internal.'] : []),
    azure && azure.cloudName !== 'AzurePublicCloud' && AZURE_PLATFORM_ADDRESS,
    isAzureStack(config) && azure?.armEndpoint,
  ];
  return [...new Set(entries.filter((entry) => typeof entry === 'string'))].sort(byBytes).join();
}
