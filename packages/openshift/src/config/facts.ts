import { type InstallConfig, PLATFORM_NAMES, type PlatformName } from './schema.ts';

export function platformOf({ platform }: InstallConfig): PlatformName | undefined {
  return PLATFORM_NAMES.find((name) => platform[name]);
}

export function baseDomainOf({ baseDomain }: InstallConfig): string {
  return baseDomain.replace(/\.$/, '');
}

export function domainOf(config: InstallConfig): string {
  return `${config.metadata.name}.${baseDomainOf(config)}`;
}

export function cloudOf({ platform }: InstallConfig) {
  return platform.aws ?? platform.gcp ?? platform.azure;
}

/** The platform's settings, if it is one of those that have virtual IPs. */
export function onPremisesOf({ platform }: InstallConfig) {
  return platform.baremetal ?? platform.vsphere ?? platform.nutanix;
}

export function workerCount({ compute }: InstallConfig): number {
  return compute.reduce((sum, { replicas = 0 }) => sum + replicas, 0);
}

export function machineCidrs({ networking }: InstallConfig): string[] {
  return networking.machineNetwork.map(({ cidr }) => cidr);
}

export function hasPublicIngress({ publish, operatorPublishingStrategy }: InstallConfig): boolean {
  return publish === 'External' || (publish === 'Mixed' && operatorPublishingStrategy?.ingress !== 'Internal');
}

export function isAzureStack({ platform }: InstallConfig): boolean {
  return platform.azure?.cloudName === 'AzureStackCloud';
}
