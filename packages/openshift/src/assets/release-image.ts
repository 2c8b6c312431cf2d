import { randomBytes } from 'node:crypto';
import { stringAt } from '@davit/api';
import { hash } from 'bcryptjs';
import { ensureLeaf, type SubjectName } from '../certificates.ts';
import type { InstallConfig } from '../config/schema.ts';
import { byBytes, documentsIn } from '../folder.ts';
import { asset } from '../graph.ts';
import { config } from './identity.ts';
import { apiNames, operatorMetadata, rootCA, tlsSecret } from './machine-config-server.ts';
import { secret } from './objects.ts';

const GATE = 'NoRegistryClusterInstall';
const BCRYPT_COST = 10;
const LOCAL_NAMES: SubjectName[] = [
  { type: 'dns', value: 'localhost' },
  { type: 'ip', value: '127.0.0.1' },
  { type: 'ip', value: '::1' },
];

/** Never generated: the path of the user's file, if there is one. */
const releaseImage = asset('InternalReleaseImage', {}, (_, { folder, findings }) => {
  const paths = [...folder.keys()].filter((path) => path.startsWith('openshift/')).sort(byBytes);
  return ['.yaml', '.yml']
    .flatMap((extension) => paths.filter((path) => path.endsWith(extension)))
    .find((path) => {
      const documents = documentsIn(folder.get(path));
      if (!documents) findings.warn([], `${path} is not valid YAML, and is skipped`);
      const [object] = documents ?? [];
      return stringAt(object, 'kind') === 'InternalReleaseImage' && stringAt(object, 'metadata', 'name') === 'cluster';
    });
});

export const registryCertificate = asset(
  'IRICertKey',
  { config, rootCA, releaseImage },
  async ({ config, rootCA, releaseImage }, { state: { keyPairs } }) => {
    if (!releaseImage || !isGateOn(config)) return undefined;
    const names = [...apiNames(config), ...LOCAL_NAMES];
    keyPairs.IRICertKey = await ensureLeaf(rootCA, 'system:internal-release-image', names, keyPairs.IRICertKey);
    return keyPairs.IRICertKey;
  },
);

const registryLogin = asset(
  'IRIRegistryAuth',
  { config, releaseImage },
  async ({ config, releaseImage }, { state, findings }) => {
    if (!releaseImage) return undefined;
    if (!isGateOn(config)) {
      findings.warn(['featureSet'], `${releaseImage} gets no Secrets, as the gate ${GATE} is off`);
      return undefined;
    }
    if (!state.registryLogin) {
      const password = randomBytes(32).toString('base64');
      state.registryLogin = { password, htpasswd: `openshift:${await hash(password, BCRYPT_COST)}\n` };
    }
    return state.registryLogin;
  },
);

export const registryTLSSecret = asset('InternalReleaseImageTLSSecret', { pair: registryCertificate }, ({ pair }) => {
  const description = 'The certificate of the internal release image registry.';
  const metadata = operatorMetadata('internal-release-image-tls', description, 'target');
  return { 'internal-release-image-tls-secret.yaml': pair && tlsSecret(metadata, pair) };
});

export const registryAuthSecret = asset(
  'InternalReleaseImageRegistryAuthSecret',
  { login: registryLogin },
  ({ login }) => {
    const description = 'The login of the internal release image registry.';
    const metadata = operatorMetadata('internal-release-image-registry-auth', description);
    return { 'internal-release-image-registry-auth-secret.yaml': login && secret(metadata, 'Opaque', login) };
  },
);

function isGateOn({ featureSet, featureGates = [] }: InstallConfig): boolean {
  if (featureSet !== 'CustomNoUpgrade') return featureSet !== undefined;
  return featureGates.findLast((gate) => gate.startsWith(`${GATE}=`)) === `${GATE}=true`;
}
