import * as z from 'zod';
import { FilePreview, InputFinding, WorkspaceDraft } from '../workspaces/index.ts';

/** Something that the installer would look up in a cloud account. */
export const CloudValue = z.object({ name: z.string(), description: z.string(), value: z.string().optional() });
export type CloudValue = z.infer<typeof CloudValue>;

export const InstallAsset = z.object({ name: z.string(), needs: z.array(z.string()), files: z.array(z.string()) });
export type InstallAsset = z.infer<typeof InstallAsset>;

export const CertificateDetails = z.object({
  asset: z.string(),
  subject: z.string(),
  issuer: z.string(),
  names: z.array(z.string()),
  serial: z.string(),
  notBefore: z.string(),
  notAfter: z.string(),
  fingerprint: z.string(),
});
export type CertificateDetails = z.infer<typeof CertificateDetails>;

export const OpenshiftOutput = z.object({
  clusterID: z.string(),
  infraID: z.string(),
  assets: z.array(InstallAsset.extend({ changed: z.boolean() })),
  files: z.array(FilePreview),
  certificates: z.array(CertificateDetails),
  /** Files edited by hand that this input would overwrite or delete. */
  conflicts: z.array(z.string()),
});
export type OpenshiftOutput = z.infer<typeof OpenshiftOutput>;

export const OpenshiftPreview = z.object({
  findings: z.array(InputFinding),
  cloudValues: z.array(CloudValue),
  /** Absent while the input has errors or a cloud value is missing. */
  output: OpenshiftOutput.optional(),
});
export type OpenshiftPreview = z.infer<typeof OpenshiftPreview>;

export const openshiftContracts = {
  previewOpenshift: {
    summary: 'What an install-config would generate; nothing is saved',
    input: WorkspaceDraft,
    output: OpenshiftPreview,
  },
};
