import { workerCount } from '../config/facts.ts';
import type { InstallConfig } from '../config/schema.ts';
import { asset, type Run } from '../graph.ts';
import { azureSubscription } from './azure.ts';
import { config } from './identity.ts';
import { configMap, configObject, operatorObject } from './objects.ts';

export const scheduler = asset('Scheduler', { config }, ({ config }) => ({
  'cluster-scheduler-02-config.yml': configObject('Scheduler', {
    spec: { mastersSchedulable: workerCount(config) === 0 },
  }),
}));

/** Stops the operator from replacing a boot image that the user chose. */
export const bootImages = asset('MCO', { config }, ({ config }) => ({
  '90_cluster-mco-02-config.yaml':
    workersHaveOwnImage(config) &&
    operatorObject(
      'MachineConfiguration',
      { name: 'cluster' },
      {
        logLevel: 'Normal',
        operatorLogLevel: 'Normal',
        managedBootImages: {
          machineManagers: [{ resource: 'machinesets', apiGroup: 'machine.openshift.io', selection: { mode: 'None' } }],
        },
      },
    ),
}));

export const csiDriver = asset('ClusterCSIDriverConfig', { config }, ({ config }, run) => {
  const driver = encryptingDriver(config, run);
  return {
    'cluster-csi-driver-config.yaml':
      driver &&
      operatorObject(
        'ClusterCSIDriver',
        { name: driver.name },
        { managementState: 'Managed', driverConfig: driver.config },
      ),
  };
});

export const bmcCA = asset('BMCVerifyCAConfigMap', { config }, ({ config }) => {
  const certificate = config.platform.baremetal?.bmcVerifyCA;
  const metadata = { name: 'bmc-verify-ca', namespace: 'openshift-machine-api' };
  return {
    'bmc-verify-ca-configmap.yaml': certificate !== undefined && configMap(metadata, { 'verify_ca.crt': certificate }),
  };
});

function workersHaveOwnImage({ platform: { aws, azure, gcp, vsphere }, compute }: InstallConfig): boolean {
  const pools = compute.map(({ platform }) => platform);
  const isSet = (image: object = {}) => Object.values(image).some(Boolean);
  if (aws) return [aws.defaultMachinePlatform, ...pools.map((pool) => pool.aws)].some((machines) => machines?.amiID);
  if (gcp) return [gcp.defaultMachinePlatform, pools[0]?.gcp].some((machines) => isSet(machines?.osImage));
  if (azure) {
    return [azure.defaultMachinePlatform, ...pools.map((pool) => pool.azure)].some((machines) =>
      isSet(machines?.osImage),
    );
  }
  return Boolean(vsphere?.clusterOSImage ?? vsphere?.failureDomains.some(({ topology }) => topology.template));
}

function encryptingDriver({ platform: { aws, gcp, azure } }: InstallConfig, run: Run) {
  const kmsKeyARN = aws?.defaultMachinePlatform?.rootVolume?.kmsKeyARN;
  if (kmsKeyARN) return { name: 'ebs.csi.aws.com', config: { driverType: 'AWS', aws: { kmsKeyARN } } };

  const key = gcp?.defaultMachinePlatform?.osDisk?.encryptionKey?.kmsKey;
  if (key) {
    const kmsKey = { ...key, projectID: key.projectID ?? gcp.projectID, location: key.location ?? gcp.region };
    return { name: 'pd.csi.storage.gke.io', config: { driverType: 'GCP', gcp: { kmsKey } } };
  }

  const set = azure?.defaultMachinePlatform?.osDisk?.diskEncryptionSet;
  if (!set) return undefined;
  const { subscriptionId: subscriptionID = azureSubscription(run), resourceGroup, name } = set;
  const diskEncryptionSet = { subscriptionID, resourceGroup, name };
  return { name: 'disk.csi.azure.com', config: { driverType: 'Azure', azure: { diskEncryptionSet } } };
}
