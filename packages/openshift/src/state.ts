import { randomBytes } from 'node:crypto';
import { DavitError, numberAt, stringAt } from '@davit/api';
import * as z from 'zod';
import { isKeyPair } from './certificates.ts';
import { documentsIn, type Folder, STATE_FILE, secretValue } from './folder.ts';

const FORMAT = 1;
const keyPair = z.object({ certificate: z.string(), key: z.string() }).refine(isKeyPair).optional();

/** All that is random or was asked for, so that the next run gives the same bytes. */
const State = z.object({
  format: z.literal(FORMAT),
  /** A new domain draws its IDs from this, so that a preview and the run after it agree. */
  seed: z.string(),
  identity: z.object({ domain: z.string(), clusterID: z.string(), infraID: z.string() }).optional(),
  keyPairs: z.object({ RootCA: keyPair, MCSCertKey: keyPair, IRICertKey: keyPair }),
  registryLogin: z.object({ password: z.string(), htpasswd: z.string() }).optional(),
  values: z.record(z.string(), z.object({ subject: z.string(), value: z.string() })),
  /** The SHA-256 of each file as it was generated, which is how a hand edit is noticed. */
  generated: z.record(z.string(), z.string()),
});
export type State = z.infer<typeof State>;

export function readState(folder: Folder): State {
  const bytes = folder.get(STATE_FILE);
  if (!bytes) return stateOfManifests(folder);
  const stored = documentsIn(bytes)?.[0];
  const { data } = State.safeParse(stored);
  if (data) return data;
  const cause =
    (numberAt(stored, 'format') ?? 0) > FORMAT
      ? 'was written by a newer Davit. Upgrade this one.'
      : 'is damaged. Restore it, or delete it to take the IDs and keys from manifests/.';
  throw new DavitError('invalid-input', `${STATE_FILE} ${cause}`);
}

/** By the name of the asset that each belongs to. */
export function randomParts({ identity, keyPairs, registryLogin }: State): Record<string, unknown> {
  return { ...keyPairs, ClusterID: identity, IRIRegistryAuth: registryLogin };
}

export function stateText(state: State): string {
  // Parsing puts the keys in the schema's order, whichever asset was made first.
  const values = Object.fromEntries(Object.entries(state.values).sort(([a], [b]) => a.localeCompare(b)));
  return `${JSON.stringify(State.parse({ ...state, values }), null, 2)}\n`;
}

/** A folder that the installer wrote, or whose state was lost, keeps its IDs and keys. */
function stateOfManifests(folder: Folder): State {
  const field = (file: string, ...path: string[]) =>
    stringAt(documentsIn(folder.get(`manifests/${file}`))?.[0], ...path);
  const pair = (file: string) =>
    keyPair.safeParse({ certificate: secretValue(folder, file, 'tls.crt'), key: secretValue(folder, file, 'tls.key') })
      .data;
  const login = (key: string) => secretValue(folder, 'internal-release-image-registry-auth-secret.yaml', key);
  return {
    format: FORMAT,
    seed: randomBytes(32).toString('hex'),
    identity: State.shape.identity.safeParse({
      domain: field('cluster-dns-02-config.yml', 'spec', 'baseDomain'),
      clusterID: field('cvo-overrides.yaml', 'spec', 'clusterID'),
      infraID: field('cluster-infrastructure-02-config.yml', 'status', 'infrastructureName'),
    }).data,
    keyPairs: {
      RootCA: pair('machine-config-server-ca-secret.yaml'),
      MCSCertKey: pair('machine-config-server-tls-secret.yaml'),
      IRICertKey: pair('internal-release-image-tls-secret.yaml'),
    },
    registryLogin: State.shape.registryLogin.safeParse({ password: login('password'), htpasswd: login('htpasswd') })
      .data,
    values: {},
    generated: {},
  };
}
