import { toYaml } from '@davit/manifest';
import type { Platform } from '../config/schema.ts';
import { asset, type Run } from '../graph.ts';
import { azureProviderConfig } from './azure.ts';
import { clusterID, config } from './identity.ts';
import { configMap } from './objects.ts';

export const cloudProviderConfig = asset('CloudProviderConfig', { config, clusterID }, ({ config, clusterID }, run) => {
  const { aws, vsphere, nutanix, gcp, azure } = config.platform;
  const asJson = (value: object) => `${JSON.stringify(value, null, '\t')}\n`;
  const text =
    (aws && '[Global]\n') ??
    (vsphere && toYaml(vsphereConfig(vsphere))) ??
    (nutanix && asJson(nutanixConfig(nutanix))) ??
    (gcp && gcpConfig(gcp, clusterID.infraID, run)) ??
    (azure && asJson(azureProviderConfig(azure, clusterID.infraID, run)));
  const isIsolated = /^us-isob?-/.test(aws?.region ?? '');
  const data = { config: text, 'ca-bundle.pem': isIsolated ? config.additionalTrustBundle : undefined };
  return {
    'cloud-provider-config.yaml':
      text !== undefined && configMap({ name: 'cloud-provider-config', namespace: 'openshift-config' }, data),
  };
});

function vsphereConfig({ vcenters, failureDomains }: Platform<'vsphere'>) {
  const entries = vcenters.map(({ server, port = 443, datacenters }) => {
    const used = failureDomains.filter((domain) => domain.server === server).map(({ topology }) => topology.datacenter);
    return [
      server,
      { server, port, datacenters: [...new Set([...datacenters, ...used])], insecureFlag: true },
    ] as const;
  });
  return {
    global: { secretName: 'vsphere-creds', secretNamespace: 'kube-system', insecureFlag: true },
    vcenter: Object.fromEntries(entries),
    labels: failureDomains.length > 1 ? { region: 'openshift-region', zone: 'openshift-zone' } : undefined,
  };
}

function nutanixConfig({ prismCentral }: Platform<'nutanix'>) {
  const credentialRef = {
    kind: 'Secret',
    name: 'nutanix-credentials',
    namespace: 'openshift-cloud-controller-manager',
  };
  return {
    prismCentral: { ...prismCentral.endpoint, credentialRef },
    topologyDiscovery: { type: 'Prism', topologyCategories: null },
    enableCustomLabeling: true,
  };
}

function gcpConfig(gcp: Platform<'gcp'>, infraID: string, { cloudValues }: Run): string {
  const firewall =
    gcp.firewallRulesManagement ??
    cloudValues.ask('gcp.firewallRulesManagement', gcp.networkProjectID ?? gcp.projectID);
  const settings = [
    ['project-id', gcp.projectID],
    ['regional', 'true'],
    ['multizone', 'true'],
    ...['master', 'control-plane', 'worker'].map((role) => ['node-tags', `${infraID}-${role}`]),
    ['node-instance-prefix', infraID],
    ['external-instance-groups-prefix', infraID],
    ['subnetwork-name', gcp.computeSubnet ?? `${infraID}-worker-subnet`],
    ['network-project-id', gcp.networkProjectID],
    ['firewall-rules-management', firewall === 'Unmanaged' ? 'Disabled' : 'Enabled'],
  ];
  const lines = settings.flatMap(([key, value]) =>
    value ? [`${key} = ${/^[\w.:-]+$/.test(value) ? value : JSON.stringify(value)}\n`] : [],
  );
  return `[global]\n${lines.join('')}`;
}
