import * as z from 'zod';
import { passedOn, text, texts } from './fields.ts';
import { machineSchemas, platformSchemas } from './platform-schemas.ts';

const CAPABILITIES = [
  'baremetal',
  'Build',
  'CloudControllerManager',
  'CloudCredential',
  'Console',
  'CSISnapshot',
  'DeploymentConfig',
  'ImageRegistry',
  'Ingress',
  'Insights',
  'MachineAPI',
  'marketplace',
  'NodeTuning',
  'openshift-samples',
  'OperatorLifecycleManager',
  'OperatorLifecycleManagerV1',
  'Storage',
];

/** From the smallest to the largest: each set holds the one before it. */
export const CAPABILITY_SETS = [
  'None',
  'v4.11',
  'v4.12',
  'v4.13',
  'v4.14',
  'v4.15',
  'v4.16',
  'v4.17',
  'v4.18',
  'vCurrent',
];

const fencingCredential = z.object({
  address: z.string(),
  username: z.string(),
  password: z.string(),
  ...passedOn('hostName', 'macAddress', 'certificateVerification'),
});

export const MachinePool = z.object({
  name: text,
  replicas: z.int().min(0).optional(),
  hyperthreading: z.enum(['Enabled', 'Disabled']).default('Enabled'),
  architecture: z.enum(['amd64', 'arm64', 'ppc64le', 's390x']).default('amd64'),
  platform: z.looseObject(machineSchemas).prefault({}),
  fencing: z.object({ credentials: z.array(fencingCredential).default([]) }).optional(),
  ...passedOn('diskSetup'),
});
export type MachinePool = z.infer<typeof MachinePool>;

const clusterNetworks = z.array(
  z.object({ cidr: z.string(), hostPrefix: z.int().optional(), hostSubnetLength: z.int().optional() }),
);

const networking = z.object({
  networkType: text,
  machineNetwork: z.array(z.object({ cidr: z.string() })).default([]),
  clusterNetwork: clusterNetworks.default([]),
  serviceNetwork: z.array(z.string()).default([]),
  clusterNetworkMTU: z.int().optional(),
  ovnKubernetesConfig: z.object({ ipv4: z.object({ internalJoinSubnet: text }).optional() }).optional(),
  type: text,
  machineCIDR: text,
  serviceCIDR: text,
  clusterNetworks: clusterNetworks.optional(),
});

const mirrored = z.object({ source: z.string(), mirrors: texts });
const sourcePolicy = z.enum(['NeverContactSource', 'AllowContactingSource']).optional();
const visibility = z.enum(['External', 'Internal']).default('External');

export const InstallConfig = z.object({
  apiVersion: z.enum(['v1', 'v1beta3', 'v1beta4'], 'must be v1'),
  metadata: z.looseObject({ name: z.string().max(54) }),
  baseDomain: z.string(),
  pullSecret: z.string(),
  sshKey: text,
  fips: z.boolean().optional(),
  platform: z.looseObject(z.object(platformSchemas).partial().shape),
  controlPlane: MachinePool.prefault({}),
  arbiter: MachinePool.optional(),
  compute: z.array(MachinePool).default([]),
  networking: networking.prefault({}),
  publish: z.enum(['External', 'Internal', 'Mixed']).default('External'),
  operatorPublishingStrategy: z.object({ apiserver: visibility, ingress: visibility }).optional(),
  proxy: z.object({ httpProxy: text, httpsProxy: text, noProxy: text }).optional(),
  additionalTrustBundle: text,
  additionalTrustBundlePolicy: z.enum(['Proxyonly', 'Always']).default('Proxyonly'),
  imageContentSources: z.array(mirrored).optional(),
  imageDigestSources: z.array(mirrored.extend({ sourcePolicy })).optional(),
  capabilities: z
    .object({
      baselineCapabilitySet: z.enum(CAPABILITY_SETS).optional(),
      additionalEnabledCapabilities: z.array(z.enum(CAPABILITIES)).optional(),
    })
    .optional(),
  featureSet: z.enum(['TechPreviewNoUpgrade', 'DevPreviewNoUpgrade', 'CustomNoUpgrade']).optional(),
  featureGates: z.array(z.string().regex(/^\w+=(true|false)$/, 'must be Name=true or Name=false')).optional(),
  credentialsMode: z.enum(['Mint', 'Passthrough', 'Manual']).optional(),
  cpuPartitioningMode: z.enum(['None', 'AllNodes']).optional(),
  ...passedOn('kind', 'bootstrapInPlace', 'osImageStream'),
});
export type InstallConfig = z.infer<typeof InstallConfig>;

export type PlatformName = keyof typeof platformSchemas;
export type Platform<Name extends PlatformName> = NonNullable<InstallConfig['platform'][Name]>;
export const PLATFORM_NAMES = Object.keys(platformSchemas) as PlatformName[];
