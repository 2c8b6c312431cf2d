import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { DavitError, type SourceSettings } from '@davit/api';
import { basicAuthorization } from '../download.ts';
import { MAX_UNPACKED_BYTES, tooLarge } from '../limits.ts';
import { runProgram } from '../run-program.ts';
import { shownLocation } from './shown-location.ts';

/** Puts the files of one commit in an empty folder, and names the commit. Git uses the credentials that it has. */
export async function checkOut({ location, ref = 'HEAD', caFile }: SourceSettings, folder: string): Promise<string> {
  if (!/^\w[\w./+@-]*$/.test(ref))
    throw new DavitError('invalid-input', 'A git ref is a branch, a tag or a full commit ID.');
  const label = shownLocation(location);
  const url = /^https?:/.test(location) && URL.canParse(location) ? new URL(location) : undefined;
  const remote = url?.password ? url.origin + url.pathname : location;
  // A password goes by the environment, since any user can read a command line.
  const header = url?.password ? `Authorization: ${basicAuthorization(url)}` : undefined;
  const env = {
    GIT_DIR: join(folder, '.git'),
    GIT_WORK_TREE: folder,
    GIT_INDEX_FILE: join(folder, '.git', 'index'),
    GIT_TERMINAL_PROMPT: '0',
    GIT_ALLOW_PROTOCOL: 'file:git:http:https:ssh',
    ...(caFile && { GIT_SSL_CAINFO: caFile }),
    ...(header && setting(`http.${url?.origin}.extraHeader`, header)),
  };
  const explain = (cause: string) =>
    new DavitError(
      'unreachable',
      `Cannot fetch ${ref} of ${label}: ${cause.replace(/^fatal: |(?<=\/\/)[^/\s]*@/gm, '')}`,
    );
  const git = (...args: string[]) => runProgram('git', args, { cwd: folder, env, explain });

  await git('init', '--quiet', '--template=');
  await git('fetch', '--quiet', '--depth=1', '--no-tags', '--', remote, ref);
  const sizes = (await git('ls-tree', '-r', '--long', 'FETCH_HEAD')).matchAll(/^\d+ blob \w+ +(\d+)\t/gm);
  if ([...sizes].reduce((sum, [, size]) => sum + Number(size), 0) > MAX_UNPACKED_BYTES)
    throw tooLarge(label, MAX_UNPACKED_BYTES);
  await git('checkout', '--quiet', '--detach', 'FETCH_HEAD');
  const commit = (await git('rev-parse', 'HEAD')).trim();
  await rm(env.GIT_DIR, { recursive: true, force: true });
  return commit;
}

/** Adds to the settings that the environment may already hold. */
function setting(key: string, value: string): Record<string, string> {
  const index = Number(process.env.GIT_CONFIG_COUNT) || 0;
  return {
    GIT_CONFIG_COUNT: String(index + 1),
    [`GIT_CONFIG_KEY_${index}`]: key,
    [`GIT_CONFIG_VALUE_${index}`]: value,
  };
}
