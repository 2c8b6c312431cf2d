import { scratchFolder } from './scratch-folder.ts';

/** Small manifests for tests. Each takes `namespace/name`, or a bare name. */
function named(path: string): { name: string; namespace?: string } {
  const [first = '', second] = path.split('/');
  return second ? { namespace: first, name: second } : { name: first };
}

function podTemplate(path: string, image: string, spec: object = {}) {
  return { metadata: { labels: { app: named(path).name } }, spec: { containers: [{ name: 'main', image }], ...spec } };
}

export const sample = {
  namespace: (name: string) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } }),
  configMap: (path: string, data: object = { key: 'value' }) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: named(path),
    data,
  }),
  service: (path: string) => ({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: named(path),
    spec: { selector: { app: named(path).name }, ports: [{ port: 443 }] },
  }),
  deployment: (path: string, image = 'app:1', podSpec: object = {}) => ({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: named(path),
    spec: {
      replicas: 1,
      selector: { matchLabels: { app: named(path).name } },
      template: podTemplate(path, image, podSpec),
    },
  }),
  job: (path: string, image = 'task:1') => ({
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: named(path),
    spec: { backoffLimit: 0, template: podTemplate(path, image, { restartPolicy: 'Never' }) },
  }),
  claim: (path: string, storageClassName: string) => ({
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: named(path),
    spec: { storageClassName, accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
  }),
  /** The namespaced kind `Widget` of a group, in `v1`. */
  widgetDefinition: (
    group: string,
    openAPIV3Schema: object = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
  ) => ({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `widgets.${group}` },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind: 'Widget', plural: 'widgets' },
      versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  }),
  widget: (group: string, path: string) => ({
    apiVersion: `${group}/v1`,
    kind: 'Widget',
    metadata: named(path),
    spec: { size: 1 },
  }),
};

export function manifestText(objects: object[]): string {
  return objects.map((object) => JSON.stringify(object)).join('\n---\n');
}

/** A new addon folder. `definition` is its addon.yaml, less the name. */
export function addonFolder(name: string, objects: object[] | string, definition: object = {}): string {
  const manifests = typeof objects === 'string' ? objects : manifestText(objects);
  return scratchFolder({ 'addon.yaml': JSON.stringify({ name, ...definition }), 'objects.yaml': manifests });
}
