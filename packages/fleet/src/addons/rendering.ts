import { type AddonChoice, type AddonSettings, DavitError } from '@davit/api';
import type { Catalog, LoadedAddon } from '@davit/catalog';
import { digestOf, isKnownNamespaced, type KubeObject, Masker, REVISION_FORMAT, type Revision } from '@davit/manifest';
import { settingsFor } from './settings.ts';

/** Unchanged inputs give the stored revision back, so that generated passwords stay as they are. */
export async function revisionOf(
  addon: LoadedAddon,
  settings: AddonSettings,
  kubernetesVersion: string,
  stored?: Revision,
): Promise<Revision> {
  const inputs = { info: addon.info, contentDigest: addon.contentDigest, renderedFor: kubernetesVersion, settings };
  if (stored && digestOf({ ...stored, ...inputs }) === digestOf(stored)) return stored;
  try {
    const rendering = await addon.render(settings, { kubernetesVersion: kubernetesVersion || undefined });
    return { format: REVISION_FORMAT, ...inputs, ...rendering };
  } catch (error) {
    if (!(error instanceof DavitError)) throw error;
    // A template's own message may quote a value.
    const masker = new Masker([stored, { ...inputs, values: {}, objects: [] }]);
    throw new DavitError(error.code, masker.text(error.message), error.details);
  }
}

/** An addon's objects and images with no cluster at hand. Secret values are in clear. */
export async function renderOffline(
  catalog: Catalog,
  choice: AddonChoice,
  kubernetesVersion = '',
): Promise<{ objects: KubeObject[]; images: string[] }> {
  const addon = await catalog.load(choice.addon, { name: choice.name });
  const { objects, images, namespace } = await revisionOf(addon, settingsFor(choice, addon.info), kubernetesVersion);
  const place = (object: KubeObject) =>
    namespace !== 'default' && !object.metadata.namespace && isKnownNamespaced(object, objects)
      ? { ...object, metadata: { ...object.metadata, namespace } }
      : object;
  return { objects: objects.map(place), images };
}
