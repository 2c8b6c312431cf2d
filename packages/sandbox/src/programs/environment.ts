import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DavitError } from '@davit/api';
import { programCache, waitForLock } from './cache.ts';
import { condaInstallers, installFromCondaForge } from './conda.ts';

/** The prefix of a cached installation of these conda-forge packages. Their programs are in its `bin`. */
export async function condaEnvironment(packages: string[]): Promise<string> {
  const cache = programCache();
  const prefix = join(cache, 'environments', packages.join('+').replace(/[^\w.+-]+/g, '-'));
  // Packages may have their prefix written into them, so this is installed in place and marked when whole.
  const mark = join(prefix, '.complete');
  if (existsSync(mark)) return prefix;

  const [installer] = condaInstallers();
  if (!installer)
    throw new DavitError('unreachable', `Install micromamba, so that ${packages.join(' and ')} can be fetched.`);
  const lock = await waitForLock(join(cache, 'lock'), {});
  try {
    if (existsSync(mark)) return prefix;
    await rm(prefix, { recursive: true, force: true });
    await installFromCondaForge(installer, packages, prefix);
    await writeFile(mark, '');
    return prefix;
  } finally {
    await lock.release();
  }
}
