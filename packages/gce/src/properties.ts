import { longImage, longScope, PROJECTS } from './names.ts';
import type { Input, Template } from './schema.ts';

/** These have GPUs built in, and a machine with a GPU cannot migrate. */
const GPU_FAMILIES = new Set(['a2', 'a3', 'a4', 'a4x', 'g2', 'g4']);

export type Properties = ReturnType<typeof propertiesOf>;

/** The one mapping: a template's `properties` in the Compute API. The Terraform is written from these too. */
export function propertiesOf(template: Template, { project, region }: Input) {
  const { network, subnet, serviceAccounts = [], scopes = [] } = template;
  const host = `${PROJECTS}/${network?.project ?? project}`;
  // A subnet alone says which network it is in.
  const networkName = network?.name ?? (subnet ? undefined : 'default');
  const int64 = (amount: number | undefined) => (amount ? String(amount) : undefined);
  const disk = {
    boot: true,
    autoDelete: true,
    deviceName: 'persistent-disks-0',
    mode: 'READ_WRITE',
    type: 'PERSISTENT',
    initializeParams: {
      sourceImage: longImage(template.bootDiskImage, project),
      diskSizeGb: int64(template.bootDiskSizeGB),
      diskType: template.bootDiskType,
      provisionedIops: int64(template.bootDiskIOPS),
      provisionedThroughput: int64(template.bootDiskThroughput),
    },
  };
  const networkInterface = {
    network: networkName && `${host}/global/networks/${networkName}`,
    subnetwork: subnet && `${host}/regions/${region}/subnetworks/${subnet.name}`,
    stackType: template.stackType,
    accessConfigs: template.hasExternalIP ? [{ type: 'ONE_TO_ONE_NAT', networkTier: 'PREMIUM' }] : undefined,
    aliasIpRanges: sorted(template.aliasIPRanges)?.map(([name, ipCidrRange]) => ({
      subnetworkRangeName: name || undefined,
      ipCidrRange,
    })),
  };
  const labels = sorted(template.labels);
  const items = sorted(template.metadata)?.map(([key, value]) => ({ key, value }));
  return {
    machineType: template.machineType,
    canIpForward: template.canIPForward ?? false,
    disks: [disk] as const,
    networkInterfaces: [networkInterface] as const,
    scheduling: schedulingOf(template),
    guestAccelerators: template.guestAccelerators?.length ? template.guestAccelerators : undefined,
    serviceAccounts: serviceAccounts[0] && [{ email: serviceAccounts[0].email, scopes: scopes.map(longScope) }],
    tags: template.tags?.length ? { items: template.tags } : undefined,
    labels: labels && Object.fromEntries(labels),
    metadata: items && { items },
  };
}

export function requestBody(name: string, properties: Properties) {
  return { name, properties };
}

function schedulingOf({
  preemptible: asked = false,
  gcpProvisioningModel,
  guestAccelerators = [],
  machineType,
}: Template) {
  const preemptible = asked || gcpProvisioningModel === 'SPOT';
  const hasGpu = guestAccelerators.length > 0 || GPU_FAMILIES.has(machineType.split('-')[0] ?? '');
  return {
    preemptible,
    automaticRestart: !preemptible,
    onHostMaintenance: preemptible || hasGpu ? 'TERMINATE' : 'MIGRATE',
    provisioningModel: gcpProvisioningModel ?? 'STANDARD',
  };
}

function sorted(map: Record<string, string> = {}): [string, string][] | undefined {
  const entries = Object.entries(map).sort(([a], [b]) => (a < b ? -1 : 1));
  return entries.length > 0 ? entries : undefined;
}
