import { type Findings, readFields } from '@davit/manifest';
import { checkAccess } from './access-rules.ts';
import { checkCluster } from './cluster-rules.ts';
import { fillDefaults, sortHosts } from './defaults.ts';
import { checkNetworking } from './network-rules.ts';
import { checkPlatform } from './platform-rules.ts';
import { InstallConfig } from './schema.ts';
import { upgrade } from './upgrade.ts';

/** Parses, upgrades, fills in defaults and validates. `config` is absent if there is any error. */
export function readInstallConfig(text: string): { config?: InstallConfig; findings: Findings } {
  const { value, findings } = readFields(text, InstallConfig);
  if (!value) return { findings };
  // The schema's default values are shared, and the steps below change what they are given.
  const config = structuredClone(value);
  upgrade(config, findings);
  fillDefaults(config);
  for (const check of [checkCluster, checkNetworking, checkAccess, checkPlatform]) check(config, findings);
  sortHosts(config);
  return findings.failed ? { findings } : { config, findings };
}
