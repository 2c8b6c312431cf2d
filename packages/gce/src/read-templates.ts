import { isIP } from 'node:net';
import type { InputFinding } from '@davit/api';
import { type Findings, readFields } from '@davit/manifest';
import { LONGEST_PREFIX, longImage, prefixOf, terraformLabel } from './names.ts';
import { Input, type Template } from './schema.ts';

const NAME = /^[a-z]([-a-z\d]{0,61}[a-z\d])?$/;
const NAME_RULE = 'GCE takes up to 63 lower-case letters, digits and "-", with a letter first and no "-" last';
const LABEL_KEY = /^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{N}_-]{0,62}$/u;
const LABEL_VALUE = /^[\p{Ll}\p{Lo}\p{N}_-]{0,63}$/u;
const MOST_LABELS_OR_TAGS = 64;
const KIB = 1024;

type Report = (path: (string | number)[], message: string) => void;

/** GCE's own limits are errors for the API and warnings for Terraform. `input` is absent if there is any error. */
export function readTemplates(text: string, target: 'api' | 'terraform'): { input?: Input; findings: InputFinding[] } {
  const { value: input, findings } = readFields(text, Input);
  if (!input) return { findings: findings.all };
  const { templates } = input;
  findings.unique(
    templates.map(({ name }) => terraformLabel(name)),
    (index) => ['templates', index, 'name'],
    'name',
  );
  const prefixField = (index: number) => (templates[index]?.namePrefix ? 'namePrefix' : 'name');
  findings.unique(templates.map(prefixOf), (index) => ['templates', index, prefixField(index)], 'name prefix');
  if (!input.region && templates.some(({ subnet }) => subnet)) findings.error(['region'], 'is required for a subnet');
  templates.forEach((template, index) => {
    const at = ['templates', index];
    checkMeaning(template, at, findings);
    checkLimits(template, (path, message) => findings[target === 'api' ? 'error' : 'warn']([...at, ...path], message));
  });
  return { input: findings.failed ? undefined : input, findings: findings.all };
}

/** The input as it was written, faults and unknown fields included, for a form to edit. */
export function writtenFields(text: string): unknown {
  return readFields(text, Input).written;
}

function checkMeaning(template: Template, at: (string | number)[], findings: Findings): void {
  const { bootDiskImage, namePrefix = '', serviceAccounts: [account] = [], scopes } = template;
  if (!longImage(bootDiskImage, 'any')) {
    findings.error([...at, 'bootDiskImage'], 'must be NAME, PROJECT/NAME, PROJECT/family/FAMILY or a URL');
  }
  if (namePrefix.length > LONGEST_PREFIX) findings.warn([...at, 'namePrefix'], `is shortened to ${prefixOf(template)}`);
  if (account && !account.email && (account.shared || !account.name)) {
    findings.error([...at, 'serviceAccounts', 0, 'email'], 'is required');
  }
  if (scopes?.length && !account) findings.warn([...at, 'scopes'], 'have no effect without a service account');
  if (template.gcpProvisioningModel === 'SPOT' && template.preemptible === false) {
    findings.warn([...at, 'preemptible'], 'is ignored, as SPOT machines are always preemptible');
  }
}

function checkLimits(template: Template, report: Report): void {
  const { bootDiskSizeGB, tags = [], labels = {}, serviceAccounts: [account] = [] } = template;
  if (!NAME.test(`${prefixOf(template)}-0`)) report([template.namePrefix ? 'namePrefix' : 'name'], NAME_RULE);
  if (bootDiskSizeGB && bootDiskSizeGB < 10) report(['bootDiskSizeGB'], 'GCE takes no less than 10');
  if (account?.name && !account.shared && !account.email)
    report(['serviceAccounts', 0, 'email'], 'the Compute API needs it');
  for (const field of ['network', 'subnet'] as const) {
    if (template[field] && !NAME.test(template[field].name)) report([field, 'name'], NAME_RULE);
  }
  for (const [index, tag] of tags.entries()) if (!NAME.test(tag)) report(['tags', index], NAME_RULE);
  for (const [key, value] of Object.entries(labels)) {
    const rule = 'up to 63 lower-case letters, digits, "-" and "_"';
    if (!LABEL_KEY.test(key)) report(['labels', key], `GCE takes label keys of ${rule}, with a letter first`);
    else if (!LABEL_VALUE.test(value)) report(['labels', key], `GCE takes label values of ${rule}`);
  }
  for (const [field, entries] of Object.entries({ tags, labels: Object.keys(labels) })) {
    if (entries.length > MOST_LABELS_OR_TAGS) report([field], `GCE takes at most ${MOST_LABELS_OR_TAGS}`);
  }
  for (const [name, range] of Object.entries(template.aliasIPRanges ?? {})) {
    const [, address] = /^([^/]*)(\/(\d|[12]\d|3[0-2]))?$/.exec(range) ?? [];
    const isRange = range !== '' && address !== undefined && (address === '' || isIP(address) === 4);
    if (!isRange) report(['aliasIPRanges', name], 'GCE takes an IPv4 address, a CIDR or a length such as /24');
  }
  checkMetadata(template.metadata ?? {}, report);
}

function checkMetadata(metadata: Record<string, string>, report: Report): void {
  let total = 0;
  for (const [key, value] of Object.entries(metadata)) {
    if (!/^[\w-]{1,128}$/.test(key))
      report(['metadata', key], 'GCE takes keys of up to 128 letters, digits, "-" and "_"');
    if (Buffer.byteLength(value) > 256 * KIB) report(['metadata', key], 'GCE takes values of at most 256 KiB');
    total += Buffer.byteLength(key + value);
  }
  if (total > 512 * KIB) report(['metadata'], 'GCE takes at most 512 KB in all');
}
