import { addonFolder, sample } from '@davit/testbed';

export const VERSIONS = ['1.0.0', '2.0.0', '3.0.0'];
export const VERSION_LABEL = 'example.com/version';

/**
 * An addon in three versions, between which objects come, go, change and need replacing, and other people's objects
 * that stand close to it. It has a namespace and a CRD of its own if `whole`, and else shares `default`.
 */
export function subjectNamed(name: string, whole: boolean) {
  const home = whole ? name : 'default';
  const at = (part: string) => `${home}/${name}-${part}`;
  const group = `${name}.example`;
  const exclusive = `${group}/is-default`;
  const withMetadata = (object, metadata) => ({ ...object, metadata: { ...object.metadata, ...metadata } });

  function objectsOf(version: string) {
    const major = Number(version[0]);
    const deployment = sample.deployment(at('app'), `app:${major}`);
    // A selector cannot be changed in place.
    if (major === 3) deployment.spec.selector.matchLabels = deployment.spec.template.metadata.labels = { next: name };
    return [
      ...(whole ? [sample.namespace(home), sample.widgetDefinition(group)] : []),
      ...(whole ? [sample.widget(group, at(major === 1 ? 'first' : 'later'))] : []),
      withMetadata(sample.configMap(`default/${name}-default`), { annotations: { [exclusive]: 'true' } }),
      sample.configMap(at(`only-in-${major}`)),
      { ...sample.configMap(at('secret'), { key: btoa(`secret of ${version}`) }), kind: 'Secret' },
      ...(major === 2 ? [] : [{ apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole', metadata: { name } }]),
      ...(major === 1 ? [] : [sample.service(at('app'))]),
      deployment,
    ].map((object) =>
      // A rollback leaves CRDs as they are.
      object.kind === 'CustomResourceDefinition'
        ? object
        : withMetadata(object, { labels: { [VERSION_LABEL]: version } }),
    );
  }

  const folders = VERSIONS.map((version) =>
    addonFolder(name, objectsOf(version), { version, exclusiveAnnotations: [exclusive] }),
  );
  return {
    name,
    objectsOf,
    folderOf: (version: string) => folders[VERSIONS.indexOf(version)],
    exclusive,
    /** Someone else's, and the holder of the exclusive annotation while the addon is off. */
    rival: withMetadata(sample.configMap(`default/${name}-rival`), { annotations: { [exclusive]: 'true' } }),
    /** Someone else's, though it carries the addon's labels. */
    lookalike: withMetadata(sample.configMap(`default/${name}-copy`), {
      labels: { 'davit.dev/managed': 'true', [`addon.davit.dev/${name}`]: 'true' },
    }),
  };
}

export function collectionPath({ apiVersion, kind, metadata: { namespace } }) {
  const api = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
  return `${api}${namespace ? `/namespaces/${namespace}` : ''}/${kind.toLowerCase()}s`;
}

export function objectPath(object) {
  return `${collectionPath(object)}/${object.metadata.name}`;
}
