import { Blocks, Expression, MapValue, resourceText } from './hcl.ts';
import { prefixOf, terraformLabel } from './names.ts';
import { type Properties, propertiesOf } from './properties.ts';
import type { Input, Template } from './schema.ts';

const TYPE = 'google_compute_instance_template';
export const MODULE_FILE = 'instance_templates.tf';

interface Resource {
  text: string;
  /** The metadata that it reads from files, by their path in the module. */
  data: Map<string, string>;
  /** Resources that it refers to, which the rest of the module must declare. */
  references: string[];
}

export function terraformModule(input: Input): { files: Map<string, string>; references: string[] } {
  const resources = input.templates
    .toSorted((a, b) => (terraformLabel(a.name) < terraformLabel(b.name) ? -1 : 1))
    .map((template) => terraformResource(template, input));
  const text = resources.map((resource) => resource.text).join('\n');
  return {
    files: new Map([[MODULE_FILE, text], ...resources.flatMap(({ data }) => [...data])]),
    references: [...new Set(resources.flatMap(({ references }) => references))].sort(),
  };
}

/** The metadata files that an earlier module file reads. */
export function dataFilesIn(moduleText: string): string[] {
  return moduleText.match(new RegExp(`(?<=file\\("\\$\\{path\\.module\\}/)data/${TYPE}_[\\w.+-]+(?="\\))`, 'g')) ?? [];
}

export function terraformResource(template: Template, input: Input): Resource {
  const properties = propertiesOf(template, input);
  const { scheduling, labels, metadata } = properties;
  const data = new Map<string, string>();
  const references: string[] = [];
  const refer = (type: string, name: string, attribute: string) => {
    references.push(`${type}.${terraformLabel(name)}`);
    return new Expression(`${type}.${terraformLabel(name)}.${attribute}`);
  };
  const inlineOrFile = (key: string, value: string) => {
    if (!value.includes('\n')) return value;
    const path = `data/${TYPE}_${fileWord(template.name)}_metadata_${fileWord(key)}`;
    data.set(path, value);
    return new Expression(`file("\${path.module}/${path}")`);
  };
  const link = (type: string, { name, shared }: NonNullable<Template['subnet']>) =>
    shared ? [template.network?.project, name].filter(Boolean).join('/') : refer(type, name, 'name');
  const [account] = template.serviceAccounts ?? [];
  const [{ accessConfigs, aliasIpRanges, stackType, network }] = properties.networkInterfaces;

  const text = resourceText(TYPE, terraformLabel(template.name), {
    name_prefix: `${prefixOf(template)}-`,
    machine_type: properties.machineType,
    can_ip_forward: properties.canIpForward,
    disk: new Blocks(properties.disks.map(diskBody)),
    network_interface: new Blocks([
      {
        network: template.network ? link('google_compute_network', template.network) : network?.split('/').at(-1),
        subnetwork: template.subnet && link('google_compute_subnetwork', template.subnet),
        stack_type: stackType,
        access_config: new Blocks(accessConfigs?.map(() => ({}))),
        alias_ip_range: new Blocks(
          aliasIpRanges?.map((range) => ({
            subnetwork_range_name: range.subnetworkRangeName,
            ip_cidr_range: range.ipCidrRange,
          })),
        ),
      },
    ]),
    scheduling: new Blocks([
      {
        preemptible: scheduling.preemptible,
        automatic_restart: scheduling.automaticRestart,
        on_host_maintenance: scheduling.onHostMaintenance,
        provisioning_model: scheduling.provisioningModel,
      },
    ]),
    guest_accelerator: new Blocks(
      properties.guestAccelerators?.map((gpu) => ({ type: gpu.acceleratorType, count: gpu.acceleratorCount })),
    ),
    service_account: new Blocks(
      properties.serviceAccounts?.map(({ email, scopes }) => ({
        email: account?.name && !account.shared ? refer('google_service_account', account.name, 'email') : email,
        scopes,
      })),
    ),
    tags: properties.tags?.items,
    labels: labels && new MapValue(Object.entries(labels)),
    metadata: metadata && new MapValue(metadata.items.map(({ key, value }) => [key, inlineOrFile(key, value)])),
    // A template that an instance group uses cannot be deleted before its successor exists.
    lifecycle: new Blocks([{ create_before_destroy: true }]),
  });
  return { text, data, references };
}

function diskBody({ initializeParams: parameters, ...disk }: Properties['disks'][number]) {
  return {
    auto_delete: disk.autoDelete,
    boot: disk.boot,
    device_name: disk.deviceName,
    mode: disk.mode,
    type: disk.type,
    source_image: parameters.sourceImage,
    disk_size_gb: parameters.diskSizeGb && Number(parameters.diskSizeGb),
    disk_type: parameters.diskType,
    provisioned_iops: Number(parameters.provisionedIops ?? 0),
    provisioned_throughput: Number(parameters.provisionedThroughput ?? 0),
    disk_name: '',
    interface: '',
    source: '',
  };
}

/** Keeps a name inside `data/`, and apart from every other name. */
function fileWord(name: string): string {
  return name.replace(/[^\w.-]/gu, (character) => `+${Buffer.from(character).toString('hex')}`);
}
