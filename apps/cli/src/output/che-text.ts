import type { CheReport } from '@davit/api';
import { table } from './table.ts';

export function cheText({ instances, onlyReports }: CheReport): string {
  const rows = instances.map(({ namespace, name, phase, usable, guarded, host, workspaceBaseDomain, message }) => [
    `${namespace}/${name}`,
    phase || 'not reconciled',
    usable ? 'yes' : 'no',
    guarded ? 'yes' : 'no',
    host,
    workspaceBaseDomain,
    message,
  ]);
  const headings = ['CHECLUSTER', 'PHASE', 'USABLE', 'GUARDED', 'HOST', 'BASE DOMAIN', 'MESSAGE'];
  const listing = rows.length > 0 ? table(headings, rows) : 'There is no CheCluster.';
  return onlyReports ? `${onlyReports} Davit only reports.\n\n${listing}` : listing;
}

export function chePlanText({ instances }: CheReport): string {
  const lines = instances.flatMap(({ namespace, name, pending }) =>
    pending.length > 0 ? [`CheCluster ${namespace}/${name}`, ...pending.map((step) => `  ${step}`)] : [],
  );
  return lines.join('\n') || 'No CheCluster needs a change now.';
}
