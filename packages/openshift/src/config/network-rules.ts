import type { Findings } from '@davit/manifest';
import { networkText, overlap, parseAddress, parseCidr, type Range } from './addresses.ts';
import { cloudOf, domainOf, machineCidrs, onPremisesOf, platformOf } from './facts.ts';
import type { InstallConfig } from './schema.ts';

const JOIN_SUBNET = '100.64.0.0/16';
const OVN_SUBNETS = ['100.88.0.0/16', '169.254.0.0/17', 'fd97::/64', 'fd98::/64', 'fd69::/112'];
const DOCKER_BRIDGE = '172.17.0.0/16';
const LISTS = ['machineNetwork', 'clusterNetwork', 'serviceNetwork'] as const;

type Path = (string | number)[];

interface Network extends Range {
  list: (typeof LISTS)[number];
  cidr: string;
  path: Path;
}

export function checkNetworking(config: InstallConfig, findings: Findings): void {
  const { networking } = config;
  const networks = LISTS.flatMap((list) =>
    networking[list].flatMap((entry, index): Network[] => {
      const cidr = typeof entry === 'string' ? entry : entry.cidr;
      const path = ['networking', list, index, ...(typeof entry === 'string' ? [] : ['cidr'])];
      const range = checkCidr(cidr, path, findings);
      return range ? [{ ...range, list, cidr, path }] : [];
    }),
  );
  if (/^(OpenShiftSDN|Kuryr)$/i.test(networking.networkType ?? '')) {
    findings.error(
      ['networking', 'networkType'],
      `${networking.networkType} is no longer supported; use OVNKubernetes`,
    );
  }
  checkOverlaps(config, networks, findings);
  checkFamilies(config, networks, findings);
  checkHostPrefixes(config, findings);
  checkMtu(config, findings);
  checkVips(config, findings);
}

function checkCidr(cidr: string, path: Path, findings: Findings): Range | undefined {
  const range = parseCidr(cidr);
  if (!range) findings.error(path, 'must be a CIDR, such as 10.0.0.0/16');
  else if (range.bytes.every((byte) => byte === 0)) findings.error(path, 'must not be the zero address');
  else {
    if (networkText(range) !== cidr) findings.error(path, `has host bits set; the network is ${networkText(range)}`);
    return range;
  }
  return undefined;
}

function checkOverlaps({ networking }: InstallConfig, networks: Network[], findings: Findings): void {
  const join = networking.ovnKubernetesConfig?.ipv4?.internalJoinSubnet;
  const joinPath = ['networking', 'ovnKubernetesConfig', 'ipv4', 'internalJoinSubnet'];
  const isOvn = networking.networkType === 'OVNKubernetes';
  if (join && !isOvn) findings.error(joinPath, 'needs networkType OVNKubernetes');
  if (join && checkCidr(join, joinPath, findings)?.family === 6) findings.error(joinPath, 'must be IPv4');
  const reserved = isOvn ? [join ?? JOIN_SUBNET, ...OVN_SUBNETS] : [];
  networks.forEach((network, index) => {
    const { cidr, path } = network;
    const other = networks.slice(0, index).find((earlier) => overlap(earlier, network));
    if (other) findings.error(path, `${cidr} overlaps ${other.list} ${other.cidr}`);
    const taken = reserved.find((subnet) => overlap(parseCidr(subnet), network));
    const remedy = taken === JOIN_SUBNET ? `; ${joinPath.join('.')} can move that` : '';
    if (taken) findings.error(path, `${cidr} overlaps ${taken}, which OVNKubernetes uses itself${remedy}`);
    if (overlap(parseCidr(DOCKER_BRIDGE), network)) {
      findings.warn(path, `${cidr} overlaps ${DOCKER_BRIDGE}, Docker's default bridge`);
    }
  });
}

function checkFamilies(config: InstallConfig, networks: Network[], findings: Findings): void {
  const services = networks.filter(({ list }) => list === 'serviceNetwork');
  const families = new Set(services.map(({ family }) => family));
  if (services.length > families.size) {
    findings.error(['networking', 'serviceNetwork'], 'must be one network, or one of each IP family');
  }
  for (const { family, length, path } of services) {
    const widest = family === 4 ? 12 : 108;
    if (length < widest) findings.error(path, `must be no wider than /${widest}`);
  }
  for (const { family, path } of networks) {
    if (family === 6 && cloudOf(config)) findings.error(path, `IPv6 is not supported on ${platformOf(config)}`);
  }
  if (services.length < config.networking.serviceNetwork.length) return;
  for (const list of LISTS) {
    const own = networks.filter((network) => network.list === list);
    const missing = [...families].find((family) => !own.some((network) => network.family === family));
    if (missing && own.length === config.networking[list].length) {
      findings.error(['networking', list], `needs an IPv${missing} network, as serviceNetwork has one`);
    }
    for (const { family, path } of own) {
      if (!families.has(family)) findings.error(path, `is IPv${family}, but serviceNetwork has no such network`);
    }
    if (config.platform.nutanix && own[0]?.family === 6) findings.error(own[0].path, 'nutanix needs IPv4 listed first');
  }
}

function checkHostPrefixes({ networking }: InstallConfig, findings: Findings): void {
  let first: number | undefined;
  networking.clusterNetwork.forEach(({ cidr, hostPrefix }, index) => {
    const range = parseCidr(cidr);
    const refuse = (message: string) => findings.error(['networking', 'clusterNetwork', index, 'hostPrefix'], message);
    // Other plug-ins may hand out addresses in their own way.
    if (!range || (!hostPrefix && networking.networkType !== 'OVNKubernetes')) return;
    if (!hostPrefix) refuse('is required');
    else if (hostPrefix < range.length) refuse(`must be at least ${range.length}, the length of ${cidr}`);
    else if (range.family === 6) {
      if (hostPrefix !== 64) refuse('must be 64 for IPv6');
    } else if (hostPrefix > 32) refuse('must be at most 32');
    else if (hostPrefix !== (first ??= hostPrefix)) refuse(`must be ${first}, as in the first IPv4 entry`);
  });
}

function checkMtu({ networking, platform }: InstallConfig, findings: Findings): void {
  const { clusterNetworkMTU: mtu, networkType } = networking;
  const path = ['networking', 'clusterNetworkMTU'];
  if (!mtu) return;
  if (!platform.aws || networkType !== 'OVNKubernetes') findings.error(path, 'is only for aws with OVNKubernetes');
  if (mtu < 1000 || mtu > 8901) findings.error(path, 'must be from 1000 to 8901');
}

function checkVips(config: InstallConfig, findings: Findings): void {
  const platform = onPremisesOf(config);
  if (!platform) return;
  const { apiVIPs = [], ingressVIPs = [], loadBalancer } = platform;
  const machines = machineCidrs(config).flatMap((cidr) => parseCidr(cidr) ?? []);
  const managed = loadBalancer?.type !== 'UserManaged';
  const lists = [
    { field: 'apiVIPs', vips: apiVIPs, other: 'ingressVIPs', host: 'api' },
    { field: 'ingressVIPs', vips: ingressVIPs, other: 'apiVIPs', host: 'test.apps' },
  ] as const;
  for (const { field, vips, other, host } of lists) {
    const path = ['platform', platformOf(config) ?? '', field];
    if (vips.length === 0 && config.platform.baremetal) {
      findings.error(path, `is required: the address of ${host}.${domainOf(config)}, which is not looked up in DNS`);
    } else if (vips.length === 0 && platform[other]?.length) findings.error(path, `is required with ${other}`);
    const families = vips.flatMap((vip) => parseAddress(vip)?.family ?? []);
    if (new Set(families).size < families.length) findings.error(path, 'must be one address, or one of each IP family');
    vips.forEach((vip, index) => {
      const address = parseAddress(vip);
      const refuse = (message: string) => findings.error([...path, index], message);
      if (!address) refuse('must be an IP address');
      else if (managed && field === 'ingressVIPs' && apiVIPs.includes(vip)) refuse('must differ from the API VIP');
      else if (!machines[0]) return;
      else if (index === 0 && address.family !== machines[0].family) {
        refuse(`must be IPv${machines[0].family}, as the first machine network is`);
      } else if (managed && config.platform.baremetal && !machines.some((machine) => overlap(machine, address))) {
        refuse(`${vip} is in no machine network (${machineCidrs(config).join(', ')})`);
      }
    });
  }
}
