import { domainOf, isAzureStack } from '../config/facts.ts';
import type { InstallConfig, Platform } from '../config/schema.ts';
import type { Run } from '../graph.ts';

type Azure = Platform<'azure'>;

export function azureSubscription({ config, cloudValues }: Run): string {
  return cloudValues.ask('azure.subscriptionID', domainOf(config));
}

export function azureResourceGroup(azure: Azure, infraID: string): string {
  return azure.resourceGroupName ?? `${infraID}-rg`;
}

export function azureProviderConfig(azure: Azure, infraID: string, run: Run) {
  const resourceGroup = azureResourceGroup(azure, infraID);
  const nodeSubnet = azure.subnets?.find(({ role }) => role === 'node')?.name ?? azure.computeSubnet;
  return {
    cloud: azure.cloudName,
    tenantId: run.cloudValues.ask('azure.tenantID', domainOf(run.config)),
    subscriptionId: azureSubscription(run),
    resourceManagerEndpoint: isAzureStack(run.config) ? azure.armEndpoint : undefined,
    useManagedIdentityExtension: createsIdentity(run.config),
    resourceGroup,
    location: azure.region,
    vnetResourceGroup: azure.networkResourceGroupName ?? resourceGroup,
    vnetName: azure.virtualNetwork ?? `${infraID}-vnet`,
    subnetName: nodeSubnet ?? `${infraID}-worker-subnet`,
    securityGroupName: `${infraID}-nsg`,
    routeTableName: `${infraID}-node-routetable`,
    vmType: 'standard',
    loadBalancerSku: 'standard',
    cloudProviderBackoff: true,
    cloudProviderBackoffDuration: 6,
    useInstanceMetadata: true,
    excludeMasterFromStandardLB: false,
  };
}

/** The installer makes a managed identity unless the machines are given one, or are told to have none. */
function createsIdentity(config: InstallConfig): boolean {
  const lacksOne = ({ identity }: Azure['defaultMachinePlatform'] = {}) =>
    !identity || (identity.type === 'UserAssigned' && !identity.userAssignedIdentities?.length);
  const pools = [config.controlPlane, config.compute[0]];
  return (
    !isAzureStack(config) &&
    lacksOne(config.platform.azure?.defaultMachinePlatform) &&
    pools.some((pool) => lacksOne(pool?.platform.azure))
  );
}
