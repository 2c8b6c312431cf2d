import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

export interface Range {
  family: number;
  length: number;
  bytes: number[];
}

/** An address is a range of one. */
export function parseAddress(text: string): Range | undefined {
  const family = isIP(text);
  if (!family || text.includes('%')) return undefined;
  return { family, length: family === 4 ? 32 : 128, bytes: ipaddr.parse(text).toByteArray() };
}

export function parseCidr(text: string): Range | undefined {
  const [, host = '', length] = /^(.+)\/(0|[1-9]\d*)$/.exec(text) ?? [];
  const address = parseAddress(host);
  return address && Number(length) <= address.length ? { ...address, length: Number(length) } : undefined;
}

/** The range without its host bits, spelt as Go spells it. */
export function networkText({ bytes, length }: Range): string {
  const masked = bytes.map((byte, index) => byte & (0xff00 >> Math.max(0, Math.min(8, length - 8 * index))));
  return `${ipaddr.fromByteArray(masked).toString()}/${length}`;
}

export function overlap(a: Range | undefined, b: Range | undefined): boolean {
  if (!a || !b || a.family !== b.family) return false;
  const length = Math.min(a.length, b.length);
  return networkText({ ...a, length }) === networkText({ ...b, length });
}

/** An address or CIDR in its one usual spelling. Other text is left as it is. */
export function canonical(text: string): string {
  const range = parseAddress(text) ?? parseCidr(text);
  return range ? text.replace(/^[^/]+/, ipaddr.fromByteArray(range.bytes).toString()) : text;
}
