import { statSync } from 'node:fs';
import { join } from 'node:path';
import { root, runProgram } from './run-program.js';

const changedAt = (file) => statSync(join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
// npm writes its own record just before the lockfile.
const SAME_INSTALL_MS = 5000;

if (changedAt('node_modules/.package-lock.json') + SAME_INSTALL_MS < changedAt('package-lock.json')) {
  console.error('Installing packages…');
  runProgram('npm', [
    'ci',
    '--include=dev',
    '--ignore-scripts',
    '--no-global',
    '--location=project',
    '--prefix',
    root,
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
  ]);
}
