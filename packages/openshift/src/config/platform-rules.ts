import type { Findings } from '@davit/manifest';
import { hasPublicIngress, isAzureStack } from './facts.ts';
import { type InstallConfig, PLATFORM_NAMES, type Platform } from './schema.ts';

export function checkPlatform(config: InstallConfig, findings: Findings): void {
  const { aws, azure, baremetal, nutanix, vsphere } = config.platform;
  if (baremetal) checkHosts(config, baremetal.hosts, findings);
  if (vsphere) checkVsphere(vsphere, findings);
  if (azure) checkAzure(config, azure, findings);
  if (aws?.hostedZoneRole && !aws.hostedZone) findings.error(['platform', 'aws', 'hostedZoneRole'], 'needs hostedZone');
  const domainNames = nutanix?.failureDomains?.map(({ name }) => name) ?? [];
  findings.unique(domainNames, (index) => ['platform', 'nutanix', 'failureDomains', index, 'name'], 'name');

  const given = Object.keys(config.platform).filter((name) => config.platform[name] !== undefined);
  const choices = `one of ${PLATFORM_NAMES.join(', ')}`;
  if (given.length > 1) findings.error(['platform'], `must name one platform, not ${given.join(' and ')}`);
  else if (!given[0]) findings.error(['platform'], `must name ${choices}, such as "none: {}"`);
  else if (!PLATFORM_NAMES.some((name) => name === given[0])) {
    findings.error(['platform', given[0]], `is not supported; use ${choices}`);
  }
}

function checkHosts(config: InstallConfig, hosts: Platform<'baremetal'>['hosts'], findings: Findings): void {
  const path = ['platform', 'baremetal', 'hosts'];
  findings.unique(
    hosts.map(({ name }) => name),
    (index) => [...path, index, 'name'],
    'name',
  );
  findings.unique(
    hosts.map(({ bmc }) => bmc.address),
    (index) => [...path, index, 'bmc', 'address'],
    'address',
  );
  const macs = hosts.map(({ bootMACAddress }) => bootMACAddress.toLowerCase());
  findings.unique(macs, (index) => [...path, index, 'bootMACAddress'], 'address');

  const having = (role?: string) => hosts.filter((host) => host.role === role).length;
  const short = [config.controlPlane, ...(config.arbiter ? [config.arbiter] : []), ...config.compute]
    .map(({ name = '', replicas = 0 }) => ({ name, replicas, found: having(name) }))
    .filter(({ replicas, found }) => found < replicas);
  // A host without a role can take any.
  if (short.reduce((sum, { replicas, found }) => sum + replicas - found, 0) > having(undefined)) {
    const counts = short.map(({ name, replicas, found }) => `${found} of ${replicas} for ${name}`);
    findings.error(path, `does not cover the replicas: it has ${counts.join(', ')}`);
  }
}

function checkVsphere({ vcenters, failureDomains, clusterOSImage }: Platform<'vsphere'>, findings: Findings): void {
  const path = ['platform', 'vsphere', 'failureDomains'];
  const serversPath = ['platform', 'vsphere', 'vcenters'];
  if (vcenters.length === 0) findings.error(serversPath, 'is required');
  if (failureDomains.length === 0) findings.error(path, 'is required');
  findings.unique(
    vcenters.map(({ server }) => server),
    (index) => [...serversPath, index, 'server'],
    'server',
  );
  findings.unique(
    failureDomains.map(({ name }) => name),
    (index) => [...path, index, 'name'],
    'name',
  );
  failureDomains.forEach(({ server, topology, zoneType }, index) => {
    const refuse = (field: string, message: string) => findings.error([...path, index, 'topology', field], message);
    if (!vcenters.some((vcenter) => vcenter.server === server))
      findings.error([...path, index, 'server'], 'is not in vcenters');
    if (topology.template && clusterOSImage) refuse('template', 'cannot be used together with clusterOSImage');
    if (zoneType === 'HostGroup' && !topology.hostGroup) refuse('hostGroup', 'is required with zoneType HostGroup');
    if (!topology.datacenter) return;
    const root = `/${topology.datacenter.replace(/^\//, '')}`;
    const kinds = [
      ['computeCluster', 'host'],
      ['datastore', 'datastore'],
      ['folder', 'vm'],
    ] as const;
    for (const [field, kind] of kinds) {
      // A datacenter may itself lie in a folder.
      const isInside = topology[field]?.startsWith('/') && topology[field].includes(`${root}/${kind}/`);
      if (topology[field] && !isInside) refuse(field, `must be a full path that starts with ${root}/${kind}/`);
    }
    const { resourcePool = '', computeCluster, template } = topology;
    if (!resourcePool.startsWith(`${computeCluster}/Resources`)) {
      refuse('resourcePool', `must be a full path that starts with ${computeCluster}/Resources`);
    }
    if (template && !/^\/.+\/vm\/./.test(template)) refuse('template', `must be a full path, such as ${root}/vm/NAME`);
  });
}

function checkAzure(config: InstallConfig, azure: Platform<'azure'>, findings: Findings): void {
  const refuse = (field: string, message: string) => findings.error(['platform', 'azure', field], message);
  if (isAzureStack(config) && !azure.armEndpoint) refuse('armEndpoint', 'is required on Azure Stack');
  if (hasPublicIngress(config) && azure.userProvisionedDNS !== 'Enabled' && !azure.baseDomainResourceGroupName) {
    refuse('baseDomainResourceGroupName', "is required: the resource group of the base domain's DNS zone");
  }
}
