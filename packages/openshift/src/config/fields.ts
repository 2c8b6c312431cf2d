import * as z from 'zod';

export const text = z.string().optional();
export const texts = z.array(z.string()).optional();
export const port = z.int().min(1).max(65_535);

/** Fields that the installer knows and no manifest depends on. They reach cluster-config.yaml as they are. */
export function passedOn<Name extends string>(...names: Name[]) {
  return Object.fromEntries(names.map((name) => [name, z.unknown().optional()])) as Record<
    Name,
    z.ZodOptional<z.ZodUnknown>
  >;
}

export function isDomain(name: string): boolean {
  return name.length <= 253 && name.split('.').every((label) => /^[a-z\d]([-a-z\d]*[a-z\d])?$/.test(label));
}

export const DOMAIN_RULE =
  'must be a DNS name: lower-case letters, digits, "-" and ".", with a letter or digit at each end';
