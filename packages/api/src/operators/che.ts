import * as z from 'zod';

export const CheInstance = z.object({
  namespace: z.string(),
  name: z.string(),
  phase: z.string(),
  message: z.string(),
  host: z.string(),
  workspaceBaseDomain: z.string(),
  /** Whether the finalizer is on it. */
  guarded: z.boolean(),
  /** Whether it is in the registry: valid, with a host and a base domain, and recorded as Active. */
  usable: z.boolean(),
  /** What a pass would write. */
  pending: z.array(z.string()),
});
export type CheInstance = z.infer<typeof CheInstance>;

export const CheReport = z.object({
  /** The switch, which `davit serve` follows. */
  on: z.boolean(),
  /** Why Davit writes nothing, even when on. */
  onlyReports: z.string().optional(),
  /** Why the server's latest pass failed. */
  failure: z.string().optional(),
  instances: z.array(CheInstance),
});
export type CheReport = z.infer<typeof CheReport>;
