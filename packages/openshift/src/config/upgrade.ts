import { posix } from 'node:path';
import type { Findings } from '@davit/manifest';
import { canonical, parseCidr } from './addresses.ts';
import { onPremisesOf, platformOf } from './facts.ts';
import type { InstallConfig, Platform } from './schema.ts';

/** Fills empty fields from their old spellings, which stay in the document. */
export function upgrade(config: InstallConfig, findings: Findings): void {
  config.apiVersion = 'v1';
  upgradeNetworking(config.networking);
  upgradeVips(config, findings);
  const { aws, vsphere } = config.platform;
  if (aws) upgradeAws(aws);
  if (vsphere) upgradeVsphere(vsphere, findings);
}

function upgradeNetworking(networking: InstallConfig['networking']): void {
  const { machineCIDR, serviceCIDR, clusterNetworks } = networking;
  networking.networkType ??= networking.type;
  if (machineCIDR && networking.machineNetwork.length === 0) networking.machineNetwork = [{ cidr: machineCIDR }];
  if (serviceCIDR && networking.serviceNetwork.length === 0) networking.serviceNetwork = [serviceCIDR];
  if (clusterNetworks && networking.clusterNetwork.length === 0) {
    networking.clusterNetwork = structuredClone(clusterNetworks);
  }
  for (const entry of networking.clusterNetwork) {
    const bits = parseCidr(entry.cidr)?.family === 6 ? 128 : 32;
    if (entry.hostSubnetLength) entry.hostPrefix ||= bits - entry.hostSubnetLength;
  }
}

function upgradeVips(config: InstallConfig, findings: Findings): void {
  const platform = onPremisesOf(config);
  for (const [old, list] of [
    ['apiVIP', 'apiVIPs'],
    ['ingressVIP', 'ingressVIPs'],
  ] as const) {
    const address = platform?.[old];
    if (!address) continue;
    if (!platform[list]?.length) platform[list] = [address];
    else if (!platform[list].map(canonical).includes(canonical(address))) {
      findings.error(['platform', platformOf(config) ?? '', old], `is not in ${list}; remove this older field`);
    }
  }
}

function upgradeAws(aws: Platform<'aws'>): void {
  if (aws.subnets?.length && !aws.vpc?.subnets?.length) aws.vpc = { subnets: aws.subnets.map((id) => ({ id })) };
  if (aws.amiID) aws.defaultMachinePlatform = { amiID: aws.amiID, ...aws.defaultMachinePlatform };
}

function upgradeVsphere(vsphere: Platform<'vsphere'>, findings: Findings): void {
  const { vCenter, folder, resourcePool } = vsphere;
  if (!vCenter) return;
  const flat = (name: 'username' | 'password' | 'datacenter' | 'cluster' | 'network' | 'defaultDatastore') => {
    if (!vsphere[name]) findings.error(['platform', 'vsphere', name], 'is required with vCenter');
    return vsphere[name] ?? name;
  };
  if (vsphere.vcenters.length === 0) {
    const login = { user: flat('username'), password: flat('password') };
    vsphere.vcenters = [{ server: vCenter, port: 443, ...login, datacenters: [flat('datacenter')] }];
  }
  if (vsphere.failureDomains.length > 0) return;
  const datacenter = flat('datacenter');
  const inside = (kind: string, name: string) =>
    name.startsWith('/') ? name : posix.join('/', datacenter, kind, name);
  const computeCluster = inside('host', flat('cluster'));
  const topology = {
    datacenter,
    computeCluster,
    datastore: inside('datastore', flat('defaultDatastore')),
    networks: [flat('network')],
    folder: folder && inside('vm', folder),
    resourcePool: resourcePool?.replace(/^(?!\/)/, () => `${computeCluster}/Resources/`),
  };
  vsphere.failureDomains = [
    { name: 'generated-failure-domain', region: 'generated-region', zone: 'generated-zone', server: vCenter, topology },
  ];
}
