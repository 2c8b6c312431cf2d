import * as z from 'zod';
import { passedOn, port, text, texts } from './fields.ts';

const toggle = z.enum(['Enabled', 'Disabled']).optional();
const tags = z.record(z.string(), z.string()).optional();
const endpoint = z.object({ address: z.string(), port });

/** What a machine pool may say for each platform, as far as a manifest depends on it. */
export const machineSchemas = {
  aws: z.looseObject({ amiID: text, rootVolume: z.looseObject({ kmsKeyARN: text }).optional() }).optional(),
  gcp: z
    .looseObject({
      osImage: z.looseObject({}).optional(),
      osDisk: z
        .looseObject({
          encryptionKey: z
            .looseObject({
              kmsKey: z.object({ name: z.string(), keyRing: z.string(), projectID: text, location: text }).optional(),
            })
            .optional(),
        })
        .optional(),
    })
    .optional(),
  azure: z
    .looseObject({
      osImage: z.looseObject({ publisher: text, offer: text, sku: text, version: text }).optional(),
      identity: z.looseObject({ type: text, userAssignedIdentities: z.array(z.unknown()).optional() }).optional(),
      osDisk: z
        .looseObject({
          diskEncryptionSet: z.object({ subscriptionId: text, resourceGroup: z.string(), name: z.string() }).optional(),
        })
        .optional(),
    })
    .optional(),
};

const onPremises = {
  apiVIP: text,
  apiVIPs: texts,
  ingressVIP: text,
  ingressVIPs: texts,
  loadBalancer: z.object({ type: z.enum(['OpenShiftManagedDefault', 'UserManaged']).optional() }).optional(),
  clusterOSImage: text,
  ...passedOn('defaultMachinePlatform', 'dnsRecordsType'),
};

const baremetal = z.object({
  ...onPremises,
  hosts: z
    .array(
      z.object({
        name: z.string(),
        role: z.enum(['master', 'arbiter', 'worker']).optional(),
        bootMACAddress: z.string().regex(/^[\da-f]{2}([:-][\da-f]{2}){5}$/i, 'must be a MAC address'),
        bmc: z.object({
          address: z.string(),
          username: z.string(),
          password: z.string(),
          ...passedOn('disableCertificateVerification'),
        }),
        ...passedOn('hardwareProfile', 'rootDeviceHints', 'bootMode', 'networkConfig'),
      }),
    )
    .default([]),
  bmcVerifyCA: text,
  provisioningNetwork: z.enum(['Managed', 'Unmanaged', 'Disabled']).default('Managed'),
  provisioningNetworkCIDR: text,
  provisioningBridge: text,
  externalBridge: z.string().default('baremetal'),
  ...passedOn('libvirtURI', 'clusterProvisioningIP', 'provisioningHostIP', 'bootstrapProvisioningIP'),
  ...passedOn('externalMACAddress', 'provisioningMACAddress', 'provisioningNetworkInterface', 'provisioningDHCPRange'),
  ...passedOn('provisioningDHCPExternal', 'provisioningNetworkGateway', 'bootstrapOSImage', 'additionalNTPServers'),
  ...passedOn('bootstrapExternalStaticIP', 'bootstrapExternalStaticGateway', 'bootstrapExternalStaticDNS'),
});

const nodeNetwork = z.object({ networkSubnetCidr: texts, network: text, excludeNetworkSubnetCidr: texts }).optional();

const vsphere = z.object({
  ...onPremises,
  vcenters: z
    .array(
      z.object({
        server: z.string(),
        port: port.optional(),
        user: z.string(),
        password: z.string(),
        datacenters: z.array(z.string()).min(1),
      }),
    )
    .max(3)
    .default([]),
  failureDomains: z
    .array(
      z.object({
        name: z.string().max(256),
        region: z.string().max(80),
        zone: z.string().max(80),
        server: z.string(),
        regionType: z.enum(['Datacenter', 'ComputeCluster']).optional(),
        zoneType: z.enum(['ComputeCluster', 'HostGroup']).optional(),
        topology: z.object({
          datacenter: z.string().max(80),
          computeCluster: z.string(),
          datastore: z.string(),
          networks: z.array(z.string()).min(1).max(10),
          resourcePool: text,
          folder: text,
          template: text,
          hostGroup: text,
          tagIDs: texts,
        }),
      }),
    )
    .default([]),
  nodeNetworking: z.object({ internal: nodeNetwork, external: nodeNetwork }).optional(),
  vCenter: text,
  username: text,
  password: text,
  datacenter: text,
  cluster: text,
  network: text,
  defaultDatastore: text,
  folder: text,
  resourcePool: text,
  ...passedOn('diskType', 'hosts'),
});

const prismElement = z.object({ uuid: z.string(), name: text, endpoint: endpoint.optional() });

const nutanix = z.object({
  ...onPremises,
  prismCentral: z.object({ endpoint, username: z.string(), password: z.string() }),
  prismElements: z.array(prismElement).length(1),
  subnetUUIDs: z.array(z.string()).min(1),
  failureDomains: z
    .array(
      z.object({
        name: z.string().max(64),
        prismElement,
        subnetUUIDs: z.array(z.string()).min(1),
        ...passedOn('storageContainers', 'dataSourceImages'),
      }),
    )
    .optional(),
  ...passedOn('preloadedOSImageName', 'prismAPICallTimeout'),
});

const aws = z.object({
  region: z.string(),
  amiID: text,
  subnets: texts,
  vpc: z
    .object({
      subnets: z
        .array(z.object({ id: z.string(), roles: z.array(z.object({ type: z.string() })).optional() }))
        .optional(),
    })
    .optional(),
  hostedZone: text,
  hostedZoneRole: text,
  lbType: z.enum(['Classic', 'NLB']).optional(),
  userTags: tags,
  propagateUserTags: z.boolean().optional(),
  serviceEndpoints: z
    .array(
      z.object({
        name: z.string().regex(/^[a-z\d-]+$/, 'must be lower-case letters, digits and "-"'),
        url: z.string().startsWith('https://', 'must start with https://'),
      }),
    )
    .optional(),
  userProvisionedDNS: toggle,
  defaultMachinePlatform: machineSchemas.aws,
  ...passedOn('experimentalPropagateUserTags', 'preserveBootstrapIgnition', 'bestEffortDeleteIgnition'),
  ...passedOn('publicIpv4Pool', 'ipFamily'),
});

const gcp = z.object({
  projectID: z.string(),
  region: z.string(),
  networkProjectID: text,
  computeSubnet: text,
  userLabels: z
    .array(z.object({ key: z.string(), value: z.string() }))
    .max(32)
    .optional(),
  userTags: z
    .array(z.object({ parentID: z.string(), key: z.string(), value: z.string() }))
    .max(50)
    .optional(),
  userProvisionedDNS: toggle,
  firewallRulesManagement: z.enum(['Managed', 'Unmanaged']).optional(),
  dns: z.object({ privateZone: z.object({ name: z.string(), projectID: text }).optional() }).optional(),
  defaultMachinePlatform: machineSchemas.gcp,
  ...passedOn('network', 'controlPlaneSubnet', 'serviceEndpoints', 'endpoint', 'licenses'),
});

const azure = z.object({
  region: z.string(),
  cloudName: z
    .enum(['AzurePublicCloud', 'AzureUSGovernmentCloud', 'AzureChinaCloud', 'AzureGermanCloud', 'AzureStackCloud'])
    .default('AzurePublicCloud'),
  armEndpoint: text,
  baseDomainResourceGroupName: text,
  resourceGroupName: text,
  networkResourceGroupName: text,
  virtualNetwork: text,
  computeSubnet: text,
  subnets: z.array(z.looseObject({ name: z.string(), role: text })).optional(),
  userTags: tags,
  userProvisionedDNS: toggle,
  defaultMachinePlatform: machineSchemas.azure,
  ...passedOn('controlPlaneSubnet', 'outboundType', 'clusterOSImage', 'customerManagedKey', 'allowSharedKeyAccess'),
  ...passedOn('ipFamily'),
});

const external = z.object({
  platformName: z.string().default('Unknown'),
  cloudControllerManager: z.enum(['External', 'None']).optional(),
});

export const platformSchemas = { none: z.object({}), baremetal, vsphere, nutanix, aws, gcp, azure, external };
