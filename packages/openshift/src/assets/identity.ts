import { createHmac } from 'node:crypto';
import { domainOf } from '../config/facts.ts';
import { asset } from '../graph.ts';

const LONGEST_BASE = 21;
const SUFFIX_LETTERS = 'bcdfghjklmnpqrstvwxz2456789';

export const config = asset('InstallConfig', {}, (_, run) => run.config);

/** The IDs last for as long as the cluster's domain does: under another one it is another cluster. */
export const clusterID = asset('ClusterID', { config }, ({ config }, { state, findings }) => {
  const domain = domainOf(config);
  const base = config.metadata.name.replace(/[^A-Za-z\d]+/g, '-');
  if (base.length > LONGEST_BASE)
    findings.warn(['metadata', 'name'], `is cut to ${LONGEST_BASE} characters in the infra ID`);
  if (state.identity?.domain !== domain) {
    const random = createHmac('sha256', state.seed).update(domain).digest();
    const suffix = [...random.subarray(16, 21)].map((byte) => SUFFIX_LETTERS[byte % SUFFIX_LETTERS.length]).join('');
    const infraID = `${base.slice(0, LONGEST_BASE).replace(/-$/, '')}-${suffix}`;
    state.identity = { domain, clusterID: version4Uuid(random), infraID };
  }
  return { clusterID: state.identity.clusterID, infraID: state.identity.infraID };
});

function version4Uuid(random: Buffer): string {
  const variant = '89ab'.charAt(random.readUInt8(8) % 4);
  return random.toString('hex', 0, 16).replace(/(.{8})(.{4}).(.{3}).(.{3})/, `$1-$2-4$3-${variant}$4-`);
}
