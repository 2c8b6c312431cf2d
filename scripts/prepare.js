// What npm runs before it packs Davit, which it also does to install from git.
import './build.js';
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './run-program.js';

// Installing globally from git, npm links the package's folder to its temporary clone, unpacks the package through that
// link, and deletes the clone (npm/cli#3692). With a real folder in the link's place, the package stays.
const prefix = process.env.npm_config_global_prefix;
if (prefix && /_cacache[\\/]tmp[\\/]git-clone/.test(root)) {
  const folder = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'davit');
  const isLink = lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink();
  if (isLink && existsSync(folder) && realpathSync(folder) === realpathSync(root)) {
    unlinkSync(folder);
    mkdirSync(folder);
  }
}
