import { asset } from '../graph.ts';
import { config } from './identity.ts';
import { configObject, secret, unlessEmpty } from './objects.ts';

export const pullSecret = asset('OpenshiftConfigSecretPullSecret', { config }, ({ config }) => ({
  'openshift-config-secret-pull-secret.yaml': secret(
    { name: 'pull-secret', namespace: 'openshift-config' },
    'kubernetes.io/dockerconfigjson',
    { '.dockerconfigjson': config.pullSecret },
  ),
}));

export const contentSourcePolicy = asset('ImageContentSourcePolicy', { config }, ({ config }) => {
  const repositoryDigestMirrors = unlessEmpty(config.imageContentSources);
  return {
    'image-content-source-policy.yaml': repositoryDigestMirrors && {
      apiVersion: 'operator.openshift.io/v1alpha1',
      kind: 'ImageContentSourcePolicy',
      metadata: { name: 'image-policy' },
      spec: { repositoryDigestMirrors },
    },
  };
});

export const digestMirrorSet = asset('ImageDigestMirrorSet', { config }, ({ config }) => {
  const imageDigestMirrors = unlessEmpty(config.imageDigestSources)?.map(({ source, mirrors, sourcePolicy }) => ({
    source,
    mirrors: unlessEmpty(mirrors),
    mirrorSourcePolicy: sourcePolicy,
  }));
  return {
    'image-digest-mirror-set.yaml':
      imageDigestMirrors &&
      configObject('ImageDigestMirrorSet', { spec: { imageDigestMirrors } }, 'image-digest-mirror'),
  };
});
