import { replaceUrlCredentials, toYaml } from '@davit/manifest';
import type { InstallConfig } from './schema.ts';

/** The keys whose values are hidden wherever an install-config is shown. */
export const SECRET_KEYS = /^(pullSecret|password|username|user)$/i;

/** The config as cluster operators may read it: every credential blank, and nothing else missing. */
export function redactedYaml(config: InstallConfig): string {
  const withoutUrlCredentials = (_key: string, value: unknown) =>
    typeof value === 'string' ? replaceUrlCredentials(value, '') : value;
  const copy = JSON.parse(JSON.stringify(config, withoutUrlCredentials)) as InstallConfig;
  const { vsphere, nutanix, baremetal } = copy.platform;
  const logins = [
    vsphere,
    nutanix?.prismCentral,
    ...(baremetal?.hosts.map(({ bmc }) => bmc) ?? []),
    ...(copy.controlPlane.fencing?.credentials ?? []),
  ];
  for (const login of logins) {
    if (login?.username) login.username = '';
    if (login?.password) login.password = '';
  }
  for (const vcenter of vsphere?.vcenters ?? []) Object.assign(vcenter, { user: '', password: '' });
  return toYaml({ ...copy, pullSecret: '' }, { sortKeys: true });
}
