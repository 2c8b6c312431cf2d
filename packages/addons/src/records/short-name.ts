import { digestOf } from '@davit/manifest';

const LONGEST = 57;

/** An addon's name where it has to fit into a label. */
export function shortName(name: string): string {
  return name.length <= LONGEST
    ? name
    : `${name.slice(0, LONGEST - 9).replace(/[.-]+$/, '')}-${digestOf(name).slice(0, 8)}`;
}
