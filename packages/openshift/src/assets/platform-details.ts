import { isIP } from 'node:net';
import { isAzureStack, machineCidrs } from '../config/facts.ts';
import type { Platform } from '../config/schema.ts';
import { byBytes } from '../folder.ts';
import type { Run } from '../graph.ts';
import { azureResourceGroup } from './azure.ts';
import { unlessEmpty } from './objects.ts';

interface Details {
  type: string;
  spec?: object;
  status?: object;
}

type Vips = Pick<Platform<'baremetal'>, 'apiVIPs' | 'ingressVIPs'>;

/** The platform's own parts of the Infrastructure object. */
export function platformDetails(infraID: string, run: Run): Details {
  const { config } = run;
  const { baremetal, vsphere, nutanix, aws, gcp, azure, external } = config.platform;
  if (vsphere) return vsphereDetails(vsphere, machineCidrs(config), infraID);
  if (nutanix) return nutanixDetails(nutanix, run);
  if (aws) return awsDetails(aws);
  if (baremetal) {
    const spec = { ...vipLists(baremetal), machineNetworks: machineCidrs(config) };
    return {
      type: 'BareMetal',
      spec,
      status: { ...spec, ...firstVips(baremetal), loadBalancer: baremetal.loadBalancer },
    };
  }
  if (gcp) {
    const { projectID, region, userLabels, userTags } = gcp;
    const marks = { resourceLabels: unlessEmpty(userLabels), resourceTags: unlessEmpty(userTags) };
    return { type: 'GCP', status: { projectID, region, ...marks, ...dnsHosting(gcp) } };
  }
  if (azure) {
    const resourceGroupName = azureResourceGroup(azure, infraID);
    const status = {
      resourceGroupName,
      networkResourceGroupName: azure.networkResourceGroupName ?? resourceGroupName,
      cloudName: azure.cloudName,
      armEndpoint: isAzureStack(config) ? azure.armEndpoint : undefined,
      resourceTags: tagList(azure.userTags),
    };
    return { type: 'Azure', status: { ...status, ...dnsHosting(azure) } };
  }
  if (!external) return { type: 'None' };
  const cloudControllerManager = { state: external.cloudControllerManager ?? 'None' };
  return { type: 'External', spec: { platformName: external.platformName }, status: { cloudControllerManager } };
}

function vsphereDetails(vsphere: Platform<'vsphere'>, cidrs: string[], infraID: string): Details {
  const { apiVIPs = [], ingressVIPs = [], loadBalancer } = vsphere;
  const hosts = [...apiVIPs, ...ingressVIPs].map((vip) => `${vip}/${isIP(vip) === 6 ? 128 : 32}`);
  const addresses = { ...vipLists(vsphere), machineNetworks: [...new Set([...cidrs, ...hosts])] };
  const failureDomains = vsphere.failureDomains.map(
    ({ regionType = 'ComputeCluster', zoneType, topology, ...domain }) => {
      const { hostGroup, tagIDs: _tagIDs, ...places } = topology;
      const template = places.template ?? `/${places.datacenter.replace(/^\//, '')}/vm/${infraID}-rhcos-${domain.name}`;
      const group = `${infraID}-${domain.name}`;
      const affinities = zoneType === 'HostGroup' && {
        regionAffinity: { type: regionType },
        zoneAffinity: { type: zoneType, hostGroup: { hostGroup, vmGroup: group, vmHostRule: group } },
      };
      return { ...domain, ...affinities, topology: { ...places, template } };
    },
  );
  const machines = { networkSubnetCidr: cidrs };
  const spec = {
    ...addresses,
    vcenters: vsphere.vcenters.map(({ server, port, datacenters }) => ({ server, port, datacenters })),
    failureDomains,
    nodeNetworking: vsphere.nodeNetworking ?? { internal: machines, external: machines },
  };
  return { type: 'VSphere', spec, status: { ...addresses, loadBalancer } };
}

function nutanixDetails(nutanix: Platform<'nutanix'>, { cloudValues }: Run): Details {
  const byUuid = (uuid: string) => ({ type: 'UUID', uuid });
  const spec = {
    prismCentral: nutanix.prismCentral.endpoint,
    prismElements: nutanix.prismElements.map(({ uuid, name, endpoint }) => ({
      name: name ?? cloudValues.ask('nutanix.prismElementName', uuid),
      endpoint: endpoint ?? {
        address: cloudValues.ask('nutanix.prismElementAddress', uuid),
        port: Number(cloudValues.ask('nutanix.prismElementPort', uuid)),
      },
    })),
    failureDomains: unlessEmpty(nutanix.failureDomains)?.map(({ name, prismElement, subnetUUIDs }) => ({
      name,
      cluster: byUuid(prismElement.uuid),
      subnets: subnetUUIDs.map(byUuid),
    })),
  };
  const status = { ...vipLists(nutanix), ...firstVips(nutanix), loadBalancer: nutanix.loadBalancer };
  return { type: 'Nutanix', spec, status: nutanix.apiVIPs?.length ? status : undefined };
}

function awsDetails({ region, serviceEndpoints, propagateUserTags, userTags }: Platform<'aws'>): Details {
  const status = {
    region,
    serviceEndpoints: unlessEmpty(serviceEndpoints)?.toSorted((a, b) => byBytes(a.name, b.name)),
    resourceTags: propagateUserTags ? tagList(userTags) : undefined,
  };
  return { type: 'AWS', spec: { serviceEndpoints: unlessEmpty(serviceEndpoints) }, status };
}

function vipLists({ apiVIPs, ingressVIPs }: Vips) {
  return { apiServerInternalIPs: unlessEmpty(apiVIPs), ingressIPs: unlessEmpty(ingressVIPs) };
}

function firstVips({ apiVIPs, ingressVIPs }: Vips) {
  return { apiServerInternalIP: apiVIPs?.[0], ingressIP: ingressVIPs?.[0] };
}

function dnsHosting({ userProvisionedDNS }: Platform<'gcp' | 'azure'>) {
  return {
    cloudLoadBalancerConfig: { dnsType: userProvisionedDNS === 'Enabled' ? 'ClusterHosted' : 'PlatformDefault' },
  };
}

function tagList(tags: Record<string, string> = {}) {
  const pairs = Object.entries(tags).map(([key, value]) => ({ key, value }));
  return unlessEmpty(pairs.sort((a, b) => byBytes(a.key, b.key)));
}
