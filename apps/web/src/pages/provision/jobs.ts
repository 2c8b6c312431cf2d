import type { ProvisionJob } from '@davit/api';

export const jobs: Record<ProvisionJob, { title: string; purpose: string; command: string }> = {
  openshift: {
    title: 'OpenShift install manifests',
    purpose: 'From an install-config.yaml to the manifests/ folder, by the rules of release 4.21.',
    command: 'davit openshift manifests --dir .',
  },
  gce: {
    title: 'GCE instance templates',
    purpose: 'One description, created through the Compute API or written as Terraform.',
    command: 'davit gce terraform -f templates.yaml --out .',
  },
};
