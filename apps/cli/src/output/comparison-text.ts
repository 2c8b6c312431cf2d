import { type AddonComparison, type ObjectDiff, recordAt } from '@davit/api';
import { describe, differences, type KubeObject, Masker, parseDocuments, showChange } from '@davit/manifest';
import { table } from './table.ts';

export function comparisonText(
  { versions, values, objects, identical }: AddonComparison,
  { left, right }: { left: string; right: string },
): string {
  const version = `Version: ${versions.left ?? 'not enabled'} on ${left}, ${versions.right ?? 'not enabled'} on ${right}`;
  const rows = [
    ...differenceRows('Settings', values),
    ...objects.flatMap(({ ref, diff }) => differenceRows(describe(ref), diff)),
  ];
  return [
    version,
    rows.length > 0 && table(['WHAT', 'FIELD', left, right], rows),
    `Objects: ${objects.length} different, ${identical} the same.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Both sides come as YAML that is masked already. */
function differenceRows(subject: string, { before, after }: ObjectDiff): string[][] {
  if (before === null || after === null)
    return [[subject, '', ...[before, after].map((side) => (side === null ? '(none)' : 'present'))]];
  // The settings are no object, but are compared as one.
  const blank: KubeObject = { apiVersion: 'v1', kind: '', metadata: { name: '' } };
  const parsed = (text: string) => ({ ...blank, ...recordAt(parseDocuments(text, subject)[0]) });
  const object = parsed(before);
  return differences(object, parsed(after))
    .map((difference) => showChange(object, difference, new Masker([])))
    .map((field) => [subject, field.path, field.before ?? '(none)', field.after ?? '(none)']);
}
