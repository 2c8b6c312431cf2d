import type { AddonInfo, AddonSettings } from '@davit/api';
import type { KubeObject } from '@davit/manifest';

export interface Rendering {
  /** For objects that name none. */
  namespace: string;
  /** With defaults applied. */
  values: Record<string, unknown>;
  /** As the addon wrote them: not ordered, not marked, and with no namespace filled in. */
  objects: KubeObject[];
  /** Every final image, sorted. */
  images: string[];
}

export interface LoadedAddon {
  info: AddonInfo;
  /** Changes when the addon's files do, whatever their encoding and line ends. */
  contentDigest: string;
  render(settings: AddonSettings, target: { kubernetesVersion?: string }): Promise<Rendering>;
}

/** An addon as a source offers it. */
export interface SourceAddon extends LoadedAddon {
  /** The same addon, to be installed under another name. */
  named(name: string): LoadedAddon;
}

export interface Source {
  name: string;
  list(): Promise<SourceAddon[]>;
}
