import type { CertificateDetails, CloudValue, EditPolicy, InputFinding, InstallAsset } from '@davit/api';
import { decodeText, toYaml } from '@davit/manifest';
import { clusterID } from './assets/identity.ts';
import { CERTIFICATE_ASSETS, MANIFEST_ASSETS } from './assets/index.ts';
import { describeCertificate } from './certificates.ts';
import { digestOf, type ManifestChange, planChanges } from './changes.ts';
import { CloudValues } from './cloud-values.ts';
import { readInstallConfig } from './config/read-config.ts';
import { type Folder, INSTALL_CONFIG, loadManifests } from './folder.ts';
import { AssetGraph } from './graph.ts';
import { randomParts, readState, stateText } from './state.ts';

export interface GenerateOptions {
  /** Values that only a cloud knows, by name. Those of earlier runs are remembered. */
  values?: Record<string, string>;
  edits?: EditPolicy;
}

export interface Generated {
  clusterID: string;
  infraID: string;
  assets: InstallAsset[];
  certificates: CertificateDetails[];
  changes: ManifestChange[];
  /** The assets without files whose IDs, keys or passwords this run has made anew. */
  renewed: string[];
  /** The next content of the state file. */
  state: Buffer;
}

export interface Generation {
  findings: InputFinding[];
  cloudValues: CloudValue[];
  /** Absent if the input has errors or a cloud value is missing. */
  output?: Generated;
}

/** What a folder's `manifests/` should hold, given its install-config. Nothing is read from or written to disk. */
export async function generateManifests(
  folder: Folder,
  { values = {}, edits }: GenerateOptions = {},
): Promise<Generation> {
  loadManifests(folder);
  const state = readState(folder);
  const cloudValues = new CloudValues(values, state.values);
  const { config, findings } = readInstallConfig(decodeText(folder.get(INSTALL_CONFIG) ?? Buffer.of(), INSTALL_CONFIG));
  if (!config) return { findings: findings.all, cloudValues: [] };

  const earlier = randomParts(state);
  const graph = new AssetGraph({ config, folder, state, cloudValues, findings });
  const files = await Promise.all(
    MANIFEST_ASSETS.map(async (asset) =>
      Object.entries(await graph.fetch(asset)).map(([file, object]) => ({
        asset: asset.name,
        path: `manifests/${file}`,
        object,
      })),
    ),
  ).then((lists) => lists.flat());
  const report = { findings: findings.all, cloudValues: cloudValues.asked };
  if (report.cloudValues.some(({ value }) => value === undefined)) return report;

  const certificates = CERTIFICATE_ASSETS.map(async (asset) => {
    const pair = await graph.fetch(asset);
    return pair ? [{ asset: asset.name, ...describeCertificate(pair) }] : [];
  });
  const wanted = new Map(files.flatMap(({ path, object }) => (object ? [[path, Buffer.from(toYaml(object))]] : [])));
  const generated = Object.fromEntries([...wanted].map(([path, bytes]) => [path, digestOf(bytes)]));
  const output = {
    ...(await graph.fetch(clusterID)),
    assets: graph.outline().map((asset) => ({
      ...asset,
      files: files
        .filter((file) => file.asset === asset.name && (file.object || state.generated[file.path]))
        .map(({ path }) => path),
    })),
    certificates: (await Promise.all(certificates)).flat(),
    changes: planChanges(folder, wanted, state.generated, edits),
    renewed: Object.entries(randomParts(state)).flatMap(([name, part]) => (part === earlier[name] ? [] : [name])),
    state: Buffer.from(stateText({ ...state, values: cloudValues.answers, generated })),
  };
  return { ...report, output };
}
