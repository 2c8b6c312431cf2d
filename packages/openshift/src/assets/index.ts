import type { KeyPair } from '../certificates.ts';
import type { Asset, Manifests } from '../graph.ts';
import { cloudProviderConfig } from './cloud-provider.ts';
import { clusterConfig, clusterVersion, kubeCloudConfig } from './cluster-records.ts';
import { dns } from './dns.ts';
import { infrastructure } from './infrastructure.ts';
import { ingress } from './ingress.ts';
import {
  rootCA,
  rootCAConfigMap,
  serverCAConfigMap,
  serverCASecret,
  serverCertificate,
  serverTLSSecret,
} from './machine-config-server.ts';
import { bmcCA, bootImages, csiDriver, scheduler } from './machines.ts';
import { networking, proxy, trustBundle } from './network.ts';
import { contentSourcePolicy, digestMirrorSet, pullSecret } from './registries.ts';
import { registryAuthSecret, registryCertificate, registryTLSSecret } from './release-image.ts';

/** The assets that have files. The others are made because these need them. */
export const MANIFEST_ASSETS: Asset<Manifests>[] = [
  clusterConfig,
  bootImages,
  ingress,
  dns,
  cloudProviderConfig,
  trustBundle,
  infrastructure,
  networking,
  proxy,
  scheduler,
  contentSourcePolicy,
  digestMirrorSet,
  csiDriver,
  bmcCA,
  clusterVersion,
  kubeCloudConfig,
  rootCAConfigMap,
  serverCAConfigMap,
  serverCASecret,
  serverTLSSecret,
  pullSecret,
  registryTLSSecret,
  registryAuthSecret,
];

export const CERTIFICATE_ASSETS: Asset<KeyPair | undefined>[] = [rootCA, serverCertificate, registryCertificate];
