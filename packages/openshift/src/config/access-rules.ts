import { X509Certificate } from 'node:crypto';
import { recordAt } from '@davit/api';
import type { Findings } from '@davit/manifest';
import { overlap, parseAddress, parseCidr } from './addresses.ts';
import { isDomain } from './fields.ts';
import type { InstallConfig } from './schema.ts';

const PEM_BLOCK = /-----BEGIN ([A-Z\d ]+)-----[^-]*-----END \1-----/g;
const SSH_KEY = /(?:^|\s)((?:ssh|ecdsa|sk)-[\w@.-]+)\s+([A-Za-z\d+/]+={0,2})(?:\s|$)/;
const HOST = /^[a-z\d]([a-z\d.-]*[a-z\d])?(:\d+)?$/i;
const REPOSITORY_PART = /^[a-z\d]+((\.|_|__|-+)[a-z\d]+)*$/;

/** How the cluster reaches registries and is reached. No message repeats a value, since any may be secret. */
export function checkAccess(config: InstallConfig, findings: Findings): void {
  checkPullSecret(config.pullSecret, findings);
  checkSshKeys(config, findings);
  checkProxy(config, findings);
  checkMirrors(config, findings);
  checkBundle(config.additionalTrustBundle, ['additionalTrustBundle'], findings);
  checkBundle(config.platform.baremetal?.bmcVerifyCA, ['platform', 'baremetal', 'bmcVerifyCA'], findings);
}

/** Each certificate of a PEM bundle, encoded afresh. Throws if one is unreadable. */
export function certificatesIn(bundle: string): string[] {
  return [...bundle.matchAll(PEM_BLOCK)].map(([block]) =>
    new X509Certificate(block.replace(/^[ \t]+/gm, '')).toString(),
  );
}

function checkBundle(bundle: string | undefined, path: string[], findings: Findings): void {
  if (!bundle) return;
  try {
    const count = certificatesIn(bundle).length;
    if (count === 0 || count !== bundle.split('-----BEGIN').length - 1)
      findings.error(path, 'must be whole PEM certificates');
    else if (!bundle.trimEnd().endsWith('-----')) findings.error(path, 'has text after its last certificate');
  } catch {
    findings.error(path, 'has a PEM block that is not a readable certificate');
  }
}

function checkPullSecret(pullSecret: string, findings: Findings): void {
  let auths: Record<string, unknown>;
  try {
    auths = recordAt(JSON.parse(pullSecret), 'auths');
  } catch {
    return findings.error(['pullSecret'], 'must be JSON text, in single quotes');
  }
  const lacking = Object.keys(auths).findIndex((registry) =>
    ['auth', 'credsStore'].every((key) => !(key in recordAt(auths, registry))),
  );
  if (Object.keys(auths).length === 0) findings.error(['pullSecret'], 'must have at least one registry in "auths"');
  if (lacking >= 0) findings.error(['pullSecret'], `registry ${lacking + 1} in "auths" needs "auth" or "credsStore"`);
}

function checkSshKeys({ sshKey = '', fips }: InstallConfig, findings: Findings): void {
  sshKey.split('\n').forEach((line, index) => {
    if (/^\s*(#|$)/.test(line)) return;
    const [, type, encoded = ''] = SSH_KEY.exec(line) ?? [];
    const [named, ...rest] = sshFields(Buffer.from(encoded, 'base64'));
    // Only a certificate has fields that carry no length.
    const isWhole = type?.includes('-cert-') || (named === type && rest.length > 0);
    if (!type || !isWhole)
      findings.error(['sshKey'], `line ${index + 1} is not a whole public key, as in authorized_keys`);
    else if (fips && !/^(ssh-rsa|ecdsa-)/.test(type)) {
      findings.error(['sshKey'], `line ${index + 1} must be an RSA or ECDSA key, as fips is on`);
    }
  });
}

/** A key is a row of fields that each start with their length. One that was cut short yields none. */
function sshFields(key: Buffer): string[] {
  const fields: string[] = [];
  let at = 0;
  while (at + 4 <= key.length) {
    const end = at + 4 + key.readUInt32BE(at);
    fields.push(key.toString('latin1', at + 4, Math.min(end, key.length)));
    at = end;
  }
  return at === key.length ? fields : [];
}

function checkProxy({ proxy, networking }: InstallConfig, findings: Findings): void {
  if (!proxy) return;
  if (proxy.noProxy && proxy.noProxy !== '*') checkNoProxy(proxy.noProxy, findings);
  if (!proxy.httpProxy && !proxy.httpsProxy) findings.error(['proxy'], 'needs httpProxy or httpsProxy');
  const inner = [...networking.clusterNetwork.map(({ cidr }) => cidr), ...networking.serviceNetwork];
  for (const [field, schemes] of [
    ['httpProxy', ['http://']],
    ['httpsProxy', ['http://', 'https://']],
  ] as const) {
    const written = proxy[field];
    if (!written) continue;
    const refuse = (message: string) => findings.error(['proxy', field], message);
    const url = URL.canParse(written) ? new URL(written) : undefined;
    if (!schemes.some((scheme) => written.toLowerCase().startsWith(scheme))) {
      refuse(`must start with ${schemes.join(' or ')}`);
    } else if (!url || /\s/.test(written) || (written.includes('@') && !url.username)) {
      refuse('must be a URL; percent-encode any special characters of its password');
    }
    const address = parseAddress(url?.hostname.replace(/^\[|\]$/g, '') ?? '');
    const around = inner.find((cidr) => overlap(parseCidr(cidr), address));
    if (around) refuse(`is at an address inside the cluster's own network ${around}`);
  }
}

function checkNoProxy(noProxy: string, findings: Findings): void {
  const isEntry = (entry: string) => parseAddress(entry) ?? parseCidr(entry) ?? isDomain(entry.replace(/^\.|\.$/g, ''));
  const faulty = noProxy.split(',').flatMap((entry, index) => (isEntry(entry) ? [] : [index + 1]));
  const refuse = (message: string) => findings.error(['proxy', 'noProxy'], message);
  if (/\s/.test(noProxy)) refuse('must have no spaces');
  if (noProxy.includes('*')) refuse('takes "*" only alone; for subdomains write .example.com');
  if (faulty.length > 0) refuse(`entry ${faulty.join(', ')} is not an IP address, a CIDR or a lower-case domain`);
}

function checkMirrors({ imageContentSources = [], imageDigestSources = [] }: InstallConfig, findings: Findings): void {
  const checkRepository = (name: string, path: (string | number)[]) => {
    const [host = '', ...parts] = name.split('/');
    if (HOST.test(host) && parts.every((part) => REPOSITORY_PART.test(part))) return;
    findings.error(path, 'must be a registry or repository, with no scheme, tag or digest');
  };
  for (const [field, sources] of Object.entries({ imageContentSources, imageDigestSources })) {
    sources.forEach(({ source, mirrors = [] }, index) => {
      const wildcard = field === 'imageDigestSources' && /^\*\.[^/:]+$/.test(source);
      checkRepository(wildcard ? source.slice(2) : source, [field, index, 'source']);
      for (const [at, mirror] of mirrors.entries()) checkRepository(mirror, [field, index, 'mirrors', at]);
    });
  }
  imageDigestSources.forEach(({ sourcePolicy, mirrors }, index) => {
    if (sourcePolicy && !mirrors?.length)
      findings.error(['imageDigestSources', index, 'sourcePolicy'], 'needs a mirror');
  });
  if (imageContentSources.length > 0 && imageDigestSources.length > 0) {
    findings.error(['imageContentSources'], 'cannot be used together with imageDigestSources');
  }
}
