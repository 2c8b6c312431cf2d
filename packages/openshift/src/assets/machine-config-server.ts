import type { ObjectMetadata } from '@davit/manifest';
import { createRoot, describeCertificate, ensureLeaf, type KeyPair, type SubjectName } from '../certificates.ts';
import { domainOf, onPremisesOf } from '../config/facts.ts';
import type { InstallConfig } from '../config/schema.ts';
import { asset } from '../graph.ts';
import { config } from './identity.ts';
import { configMap, secret } from './objects.ts';

export const rootCA = asset('RootCA', {}, async (_, { state }) => (state.keyPairs.RootCA ??= await createRoot()));

export const serverCertificate = asset(
  'MCSCertKey',
  { config, rootCA },
  async ({ config, rootCA }, { state: { keyPairs } }) => {
    keyPairs.MCSCertKey = await ensureLeaf(
      rootCA,
      'system:machine-config-server',
      apiNames(config),
      keyPairs.MCSCertKey,
    );
    return keyPairs.MCSCertKey;
  },
);

export const rootCAConfigMap = asset('KubeSystemConfigmapRootCA', { rootCA }, ({ rootCA }) => ({
  'kube-system-configmap-root-ca.yaml': configMap(
    { name: 'root-ca', namespace: 'kube-system' },
    { 'ca.crt': rootCA.certificate },
  ),
}));

export const serverCAConfigMap = asset('MachineConfigServerCAConfigMap', { rootCA }, ({ rootCA }) => {
  const description = 'The CA that new machines trust when they fetch their Ignition config.';
  const metadata = operatorMetadata('machine-config-server-ca', description, 'ca-bundle');
  return { 'machine-config-server-ca-configmap.yaml': configMap(metadata, { 'ca-bundle.crt': rootCA.certificate }) };
});

export const serverCASecret = asset('MachineConfigServerCASecret', { rootCA }, ({ rootCA }) => {
  const description = "The CA that signs the machine config server's certificate.";
  const metadata = operatorMetadata('machine-config-server-ca', description, 'signer', rotationNotes(rootCA));
  return { 'machine-config-server-ca-secret.yaml': tlsSecret(metadata, rootCA) };
});

export const serverTLSSecret = asset('MachineConfigServerTLSSecret', { pair: serverCertificate }, ({ pair }) => {
  const description = 'The certificate with which the machine config server serves Ignition configs.';
  const metadata = operatorMetadata('machine-config-server-tls', description, 'target', rotationNotes(pair));
  return { 'machine-config-server-tls-secret.yaml': tlsSecret(metadata, pair) };
});

/** The names under which a new machine reaches the control plane. The installer lists each VIP as a DNS name too. */
export function apiNames(config: InstallConfig): SubjectName[] {
  const vips = onPremisesOf(config)?.apiVIPs ?? [];
  return [
    ...[`api-int.${domainOf(config)}`, ...vips].map((value) => ({ type: 'dns' as const, value })),
    ...vips.map((value) => ({ type: 'ip' as const, value })),
  ];
}

export function tlsSecret(metadata: ObjectMetadata, { certificate, key }: KeyPair) {
  return secret(metadata, 'kubernetes.io/tls', { 'tls.crt': certificate, 'tls.key': key });
}

/** For an object that the Machine Config Operator takes over. */
export function operatorMetadata(
  name: string,
  description: string,
  certificateType?: 'signer' | 'ca-bundle' | 'target',
  annotations: Record<string, string> = {},
): ObjectMetadata {
  return {
    name,
    namespace: 'openshift-machine-config-operator',
    labels: certificateType && { 'auth.openshift.io/managed-certificate-type': certificateType },
    annotations: {
      ...annotations,
      'openshift.io/description': description,
      'openshift.io/owning-component': 'Machine Config Operator',
    },
  };
}

function rotationNotes(pair: KeyPair): Record<string, string> {
  const { names, notBefore, notAfter } = describeCertificate(pair);
  return {
    ...(names.length > 0 && { 'auth.openshift.io/certificate-hostnames': names.join() }),
    'auth.openshift.io/certificate-issuer': 'root-ca',
    'auth.openshift.io/certificate-not-after': notAfter,
    'auth.openshift.io/certificate-not-before': notBefore,
  };
}
