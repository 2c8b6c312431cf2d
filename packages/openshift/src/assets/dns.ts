import { baseDomainOf, cloudOf, domainOf, hasPublicIngress, isAzureStack } from '../config/facts.ts';
import type { Platform } from '../config/schema.ts';
import { asset, type Run } from '../graph.ts';
import { azureResourceGroup, azureSubscription } from './azure.ts';
import { clusterID, config } from './identity.ts';
import { configObject } from './objects.ts';

export const dns = asset('DNS', { config, clusterID }, ({ config, clusterID: { infraID } }, run) => {
  const { aws, gcp, azure } = config.platform;
  const zones = cloudOf(config)?.userProvisionedDNS !== 'Enabled' && {
    ...(aws && awsZones(aws, infraID, run)),
    ...(gcp && gcpZones(gcp, infraID, run)),
    ...(azure && azureZones(azure, infraID, run)),
  };
  return { 'cluster-dns-02-config.yml': configObject('DNS', { spec: { baseDomain: domainOf(config), ...zones } }) };
});

function awsZones({ hostedZone, hostedZoneRole }: Platform<'aws'>, infraID: string, { config, cloudValues }: Run) {
  const tags = { Name: `${infraID}-int`, [`kubernetes.io/cluster/${infraID}`]: 'owned' };
  return {
    publicZone: hasPublicIngress(config)
      ? { id: cloudValues.ask('aws.publicZoneID', baseDomainOf(config)) }
      : undefined,
    privateZone: hostedZone ? { id: hostedZone } : { tags },
    platform: hostedZoneRole && { type: 'AWS', aws: { privateZoneIAMRole: hostedZoneRole } },
  };
}

function gcpZones(
  { projectID, networkProjectID, dns }: Platform<'gcp'>,
  infraID: string,
  { config, cloudValues }: Run,
) {
  const zone = (name: string, project = projectID) => ({ id: `projects/${project}/managedZones/${name}` });
  const privateName =
    dns?.privateZone?.name ??
    (networkProjectID ? cloudValues.ask('gcp.privateZone', domainOf(config)) : `${infraID}-private-zone`);
  return {
    publicZone: hasPublicIngress(config) ? zone(cloudValues.ask('gcp.publicZone', baseDomainOf(config))) : undefined,
    privateZone: zone(privateName, dns?.privateZone?.projectID),
  };
}

function azureZones(azure: Platform<'azure'>, infraID: string, run: Run) {
  const { config } = run;
  const zone = (group: string | undefined, tail: string) => ({
    id: `/subscriptions/${azureSubscription(run)}/resourceGroups/${group}/providers/Microsoft.Network/${tail}`,
  });
  return {
    publicZone: hasPublicIngress(config)
      ? zone(azure.baseDomainResourceGroupName, `dnszones/${baseDomainOf(config)}`)
      : undefined,
    privateZone: isAzureStack(config)
      ? undefined
      : zone(azureResourceGroup(azure, infraID), `privateDnsZones/${domainOf(config)}`),
  };
}
