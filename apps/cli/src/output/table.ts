import { stripVTControlCharacters } from 'node:util';
import { toned } from './terminal.ts';

/** Aligned columns. One that is empty in every row is left out. */
export function table(headings: string[], rows: (string | undefined)[][]): string {
  const shown = headings.flatMap((_, column) => (rows.length === 0 || rows.some((row) => row[column]) ? [column] : []));
  const lines = [headings.map((heading) => toned('faint', heading)), ...rows].map((row) =>
    shown.map((column) => (row[column] ?? '').replace(/\s*\n\s*/g, ' ')),
  );
  const length = (cell = '') => stripVTControlCharacters(cell).length;
  const widths = shown.map((_, column) => lines.reduce((widest, line) => Math.max(widest, length(line[column])), 0));
  return lines
    .map((line) =>
      line
        .map((cell, column) => cell + ' '.repeat((widths[column] ?? 0) - length(cell)))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

export function shortened(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}
