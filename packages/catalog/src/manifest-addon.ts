import { createHash } from 'node:crypto';
import { type AddonInfo, type AddonSettings, DavitError } from '@davit/api';
import { describe, type KubeObject, keyOf, parseObjects, renderObjects } from '@davit/manifest';
import type { AddonFile } from './addon-files.ts';
import { addonNameFrom, isNamespace, NAMESPACE_RULE } from './addon-name.ts';
import { DEFINITION_FILE, readDefinition } from './definition.ts';
import { finishImages, resolveImages } from './images.ts';
import type { Rendering, SourceAddon } from './source.ts';
import { checkImageKeys, isTemplate, valueKeysRead } from './template-use.ts';
import { resolveValues } from './values.ts';

const OTHER_FORMATS = [
  { file: /(^|\/)Chart\.yaml$/, format: 'a Helm chart', command: 'helm template' },
  { file: /(^|\/)kustomization\.ya?ml$/, format: 'a kustomization', command: 'kustomize build' },
];

interface Origin {
  source: string;
  reference: string;
  /** The user's choice, which beats `addon.yaml`. */
  name?: string;
  /** The file's or folder's name. */
  fallbackName: string;
}

interface Contents {
  info: AddonInfo;
  manifests: AddonFile[];
  templates: AddonFile[];
}

/** An addon in Davit's own format: manifests, which may be templates where an `addon.yaml` is beside them. */
export function manifestAddon(files: AddonFile[], origin: Origin): SourceAddon {
  const definitionFile = files.find(({ path }) => DEFINITION_FILE.test(path));
  const manifests = files.filter((file) => file !== definitionFile);
  for (const file of manifests) checkFormat(file, definitionFile !== undefined);

  const definition = readDefinition(definitionFile);
  const name = origin.name ?? definition.name ?? addonNameFrom(origin.fallbackName);
  const info: AddonInfo = { ...definition, name, source: origin.source, reference: origin.reference };
  // A second copy under another name is no heir to the original's former names.
  if (name !== (definition.name ?? name)) info.formerNames = [];
  const templates = definitionFile ? manifests.filter(isTemplate) : [];
  for (const template of templates) checkImageKeys(template, Object.keys(info.images));

  const hash = createHash('sha256');
  for (const { path, text } of files) hash.update(`${path}\0${text}\0`);
  return {
    info,
    contentDigest: hash.digest('hex'),
    render: (settings, target) => render({ info, manifests, templates }, settings, target.kubernetesVersion),
    named: (other) => manifestAddon(files, { ...origin, name: other }),
  };
}

async function render(
  { info, manifests, templates }: Contents,
  settings: AddonSettings,
  kubernetesVersion = '',
): Promise<Rendering> {
  const namespace = settings.namespace || info.namespace;
  if (!isNamespace(namespace)) throw new DavitError('invalid-input', `The namespace ${NAMESPACE_RULE}.`);
  const values = await resolveValues(info, settings.values ?? {}, valueKeysRead(templates));
  const data = {
    Values: values,
    Images: resolveImages(info, settings),
    Namespace: namespace,
    Name: info.name,
    Version: info.version,
    KubernetesVersion: kubernetesVersion,
  };

  const objects: KubeObject[] = [];
  const fileByKey = new Map<string, AddonFile>();
  for (const file of manifests) {
    for (const object of templates.includes(file)
      ? renderObjects(file.text, file.label, data)
      : parseObjects(file.text, file.label)) {
      const key = keyOf({
        ...object,
        metadata: { ...object.metadata, namespace: object.metadata.namespace || namespace },
      });
      const earlier = fileByKey.get(key);
      if (earlier) {
        const where = earlier === file ? 'twice' : `in ${earlier.label} too`;
        throw new DavitError('invalid-input', `${file.label}: ${describe(object)} is defined ${where}`);
      }
      fileByKey.set(key, file);
      objects.push(object);
    }
  }
  if (objects.length === 0) throw new DavitError('invalid-input', `${info.name} has no Kubernetes objects to install.`);
  return { namespace, values, objects, images: finishImages(objects, info, settings) };
}

function checkFormat({ path, label }: AddonFile, hasDefinition: boolean): void {
  const other = OTHER_FORMATS.find(({ file }) => file.test(path));
  if (other) {
    const advice = `Pipe "${other.command}" into "davit addons enable - --name NAME".`;
    throw new DavitError(
      'invalid-input',
      `${label} belongs to ${other.format}, which Davit does not render. ${advice}`,
    );
  }
  if (!hasDefinition && /\.tmpl$/i.test(path)) {
    throw new DavitError('invalid-input', `${label} is a template. Give its folder, with an addon.yaml in it.`);
  }
}
