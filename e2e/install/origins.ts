import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';

const repository = fileURLToPath(new URL('../..', import.meta.url));

const env = {
  // What the npm that runs these tests exports would point the inner one back at the checkout.
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_(local_)?prefix)/.test(name)),
  ),
  // As variables, these also reach the npm that npm starts in a git dependency.
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_update_notifier: 'false',
};

export async function run(command: string, args: string[], cwd: string, variables = {}): Promise<string> {
  return (await promisify(execFile)(command, args, { cwd, env: { ...env, ...variables } })).stdout.trim();
}

export async function packTarball(folder: string): Promise<string> {
  const printed = await run('npm', ['pack', '--ignore-scripts', '--silent', '--pack-destination', folder], repository);
  return join(folder, printed.split('\n').at(-1));
}

/** The working tree as a repository of one commit, so that it does not matter how this one was checked out. */
export async function publishToGit(folder: string): Promise<string> {
  const bare = join(folder, 'davit.git');
  await run('git', ['init', '--bare', '--initial-branch=main', bare], folder);
  const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false'];
  const git = (...args) =>
    run('git', [...settings.flatMap((each) => ['-c', each]), '--git-dir', bare, '--work-tree=.', ...args], repository);
  await git('add', '--all');
  await git('commit', '--quiet', '--no-verify', '--message', 'Davit');
  return `git+${pathToFileURL(bare).href}`;
}
