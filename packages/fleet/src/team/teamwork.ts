import type { TeamUser } from '@davit/api';
import type { Custody } from '../addons/custody.ts';
import type { ClusterSite } from '../clusters/cluster-site.ts';

/** Writes one line of the structured log. */
export type AuditLog = (message: string, facts: Record<string, unknown>) => void;

/** What a team server adds to a fleet's surroundings. */
export interface Teamwork {
  /** Whom the fleet impersonates. The server's own fleet has nobody, and only reconciles. */
  user?: TeamUser;
  custodyOf: (site: ClusterSite) => Custody;
  audit: AuditLog;
}
