import { canonical } from './addresses.ts';
import { isAzureStack, onPremisesOf } from './facts.ts';
import { type InstallConfig, MachinePool } from './schema.ts';

/** The defaults that depend on other fields. The plain ones are in the schema. */
export function fillDefaults(config: InstallConfig): void {
  fillPools(config);
  fillNetworking(config.networking);
  const { nutanix, vsphere, baremetal } = config.platform;
  if (nutanix || isAzureStack(config)) config.credentialsMode ??= 'Manual';
  for (const { topology } of vsphere?.failureDomains ?? []) {
    topology.resourcePool ??= `${topology.computeCluster}/Resources`;
  }
  if (baremetal && baremetal.provisioningNetwork !== 'Disabled') {
    baremetal.provisioningNetworkCIDR ??= '172.22.0.0/24';
    baremetal.provisioningBridge ??= 'provisioning';
  }
  const platform = onPremisesOf(config);
  if (platform?.apiVIPs) platform.apiVIPs = platform.apiVIPs.map(canonical);
  if (platform?.ingressVIPs) platform.ingressVIPs = platform.ingressVIPs.map(canonical);
}

/** Comes after validation, whose paths must count the hosts as the file does. */
export function sortHosts({ platform }: InstallConfig): void {
  const rank = (role: string | undefined) => ['master', 'arbiter', 'worker', undefined].indexOf(role);
  platform.baremetal?.hosts.sort((a, b) => rank(a.role) - rank(b.role));
}

function fillPools({ controlPlane, arbiter, compute }: InstallConfig): void {
  controlPlane.name = 'master';
  controlPlane.replicas ??= 3;
  if (arbiter) {
    arbiter.name = 'arbiter';
    arbiter.replicas ??= 1;
  }
  if (!compute.some(({ name }) => name === 'worker')) compute.push(MachinePool.parse({ name: 'worker' }));
  for (const pool of compute) pool.replicas ??= pool.name === 'edge' ? 0 : 3;
}

function fillNetworking(networking: InstallConfig['networking']): void {
  const type = networking.networkType ?? 'OVNKubernetes';
  networking.networkType = type.replace(/^ovnkubernetes$/i, 'OVNKubernetes');
  if (networking.machineNetwork.length === 0) networking.machineNetwork = [{ cidr: '10.0.0.0/16' }];
  if (networking.clusterNetwork.length === 0) networking.clusterNetwork = [{ cidr: '10.128.0.0/14', hostPrefix: 23 }];
  if (networking.serviceNetwork.length === 0) networking.serviceNetwork = ['172.30.0.0/16'];
  for (const entry of [...networking.machineNetwork, ...networking.clusterNetwork]) entry.cidr = canonical(entry.cidr);
  networking.serviceNetwork = networking.serviceNetwork.map(canonical);
}
