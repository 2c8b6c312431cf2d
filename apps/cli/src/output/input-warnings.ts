import type { InputFinding } from '@davit/api';
import { findingText } from '@davit/manifest';
import { printProgress, toned } from './terminal.ts';

/** Prints each warning about a file once, and keeps them for JSON output. */
export function warningsAbout(file: string): { warnings: InputFinding[]; onWarning: (warning: InputFinding) => void } {
  const warnings: InputFinding[] = [];
  const onWarning = (warning: InputFinding) => {
    warnings.push(warning);
    printProgress(`${toned('busy', 'warning:')} ${findingText(file, warning)}`);
  };
  return { warnings, onWarning };
}
