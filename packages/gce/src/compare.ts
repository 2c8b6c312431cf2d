import { type FieldChange, fieldAt, listAt, MASK, recordAt, stringAt } from '@davit/api';
import { replaceUrlCredentials } from '@davit/manifest';
import { longImage, longScope } from './names.ts';
import { SECRET_KEYS } from './schema.ts';

const LONGEST_SHOWN = 200;
const DISK_SIZE = 'disks[0].initializeParams.diskSizeGb';
const DEFAULT_DISK_GB = '10';

/** How a template differs from the wanted one, in the fields that Davit manages. `live` may be absent. */
export function changedFields(live: unknown, wanted: unknown, project: string): FieldChange[] {
  const before = live === undefined ? new Map<string, string>() : managedFields(live, project);
  const after = managedFields(wanted, project);
  // The server names the network of a subnet that was given alone.
  if (!after.has('networkInterfaces[0].network')) before.delete('networkInterfaces[0].network');
  if (!after.has(DISK_SIZE) && before.get(DISK_SIZE) === DEFAULT_DISK_GB) before.delete(DISK_SIZE);
  return [...new Set([...after.keys(), ...before.keys()])]
    .filter((path) => before.get(path) !== after.get(path))
    .map((path) => shownChange(path, masked(path, before.get(path)), masked(path, after.get(path))));
}

/** One spelling for each meaning: what is absent, false, empty or the server's default is left out or filled in. */
function managedFields(properties: unknown, project: string): Map<string, string> {
  const fields = new Map<string, string>();
  const put = (path: string, value: unknown, fallback?: string) => {
    const text = typeof value === 'string' ? value : JSON.stringify(value ?? false);
    const meant = ['', '0', 'false'].includes(text) ? fallback : text;
    if (meant !== undefined) fields.set(path, meant);
  };
  const putSet = (path: string, items: unknown[]) => put(path, [...new Set(items.map(String))].sort().join(', '));

  put('machineType', bareName(properties, 'machineType'));
  put('canIpForward', fieldAt(properties, 'canIpForward'));
  listAt(properties, 'disks').forEach((disk, index) => {
    for (const name of ['boot', 'autoDelete', 'deviceName']) put(`disks[${index}].${name}`, fieldAt(disk, name));
    put(`disks[${index}].mode`, fieldAt(disk, 'mode'), 'READ_WRITE');
    put(`disks[${index}].type`, fieldAt(disk, 'type'), 'PERSISTENT');
    const parameters = recordAt(disk, 'initializeParams');
    const at = `disks[${index}].initializeParams`;
    const image = stringAt(parameters, 'sourceImage') ?? '';
    put(`${at}.sourceImage`, relativeLink(longImage(image, project) ?? image, project));
    put(`${at}.diskSizeGb`, parameters.diskSizeGb);
    put(`${at}.diskType`, bareName(parameters, 'diskType'), 'pd-standard');
    for (const name of ['provisionedIops', 'provisionedThroughput']) put(`${at}.${name}`, parameters[name]);
  });
  listAt(properties, 'networkInterfaces').forEach((card, index) => {
    const at = `networkInterfaces[${index}]`;
    for (const name of ['network', 'subnetwork']) put(`${at}.${name}`, relativeLink(stringAt(card, name), project));
    put(`${at}.stackType`, fieldAt(card, 'stackType'), 'IPV4_ONLY');
    const access = (config: unknown) =>
      `${stringAt(config, 'type') ?? 'ONE_TO_ONE_NAT'} ${stringAt(config, 'networkTier') ?? 'PREMIUM'}`;
    const alias = (range: unknown) =>
      `${stringAt(range, 'subnetworkRangeName') ?? ''}=${stringAt(range, 'ipCidrRange')}`;
    putSet(`${at}.accessConfigs`, listAt(card, 'accessConfigs').map(access));
    putSet(`${at}.aliasIpRanges`, listAt(card, 'aliasIpRanges').map(alias));
  });
  const scheduling = recordAt(properties, 'scheduling');
  put('scheduling.preemptible', scheduling.preemptible);
  put('scheduling.automaticRestart', scheduling.automaticRestart);
  put('scheduling.onHostMaintenance', scheduling.onHostMaintenance, scheduling.preemptible ? 'TERMINATE' : 'MIGRATE');
  put('scheduling.provisioningModel', scheduling.provisioningModel, 'STANDARD');
  const accelerator = (gpu: unknown) =>
    `${Number(fieldAt(gpu, 'acceleratorCount'))} × ${bareName(gpu, 'acceleratorType')}`;
  putSet('guestAccelerators', listAt(properties, 'guestAccelerators').map(accelerator));
  listAt(properties, 'serviceAccounts').forEach((account, index) => {
    put(`serviceAccounts[${index}].email`, fieldAt(account, 'email'));
    putSet(`serviceAccounts[${index}].scopes`, listAt(account, 'scopes').map(String).map(longScope));
  });
  putSet('tags', listAt(properties, 'tags', 'items'));
  for (const [key, value] of Object.entries(recordAt(properties, 'labels'))) fields.set(`labels.${key}`, String(value));
  for (const item of listAt(properties, 'metadata', 'items')) {
    fields.set(`metadata.${stringAt(item, 'key')}`, stringAt(item, 'value') ?? '');
  }
  return fields;
}

function bareName(holder: unknown, field: string): string | undefined {
  return stringAt(holder, field)?.split('/').at(-1);
}

/** A link may name either of Google's hosts, any API version, or no project. */
function relativeLink(link: string | undefined, project: string): string | undefined {
  return link
    ?.replace(/^https?:\/\/.*?\/(?=projects\/)/, '')
    .replace(/^(?=(global|regions)\/)/, `projects/${project}/`);
}

function masked(path: string, value: string | undefined): string | undefined {
  return value && (SECRET_KEYS.test(path) ? MASK : replaceUrlCredentials(value, `${MASK}@`));
}

/** Of a script or other long value, the part where the two sides begin to differ. */
function shownChange(path: string, before: string | undefined, after: string | undefined): FieldChange {
  let same = 0;
  while (before && same < before.length && before[same] === after?.[same]) same++;
  const isLong = [before, after].some((side) => (side?.length ?? 0) > LONGEST_SHOWN);
  const start = isLong ? Math.max(0, same - LONGEST_SHOWN / 4) : 0;
  const show = (value: string | undefined) => {
    if (value === undefined) return undefined;
    const part = value.slice(start, start + LONGEST_SHOWN);
    const text = /^[^\p{Cc}]+$/u.test(part) ? part : JSON.stringify(part);
    return `${start > 0 ? '…' : ''}${text}${value.length > start + LONGEST_SHOWN ? '…' : ''}`;
  };
  return { path, before: show(before), after: before === after ? `${show(after)} (changed)` : show(after) };
}
