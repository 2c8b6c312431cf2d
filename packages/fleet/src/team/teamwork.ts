import type { TeamUser } from '@davit/api';

/** Writes one line of the structured log. */
export type AuditLog = (message: string, facts: Record<string, unknown>) => void;

/** What a team server adds to a fleet's surroundings. */
export interface Teamwork {
  /** Whom the fleet impersonates. The server's own fleet has nobody, and only reconciles. */
  user?: TeamUser;
  /** Whether this fleet is the one that carries out the cluster's operations. */
  looksAfter: (cluster: string) => boolean;
  audit: AuditLog;
}
