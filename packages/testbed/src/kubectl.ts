import { execFile } from 'node:child_process';
import { program } from './program.ts';
import { scratchFolder } from './scratch-folder.ts';

/** The real kubectl: a client that shares no code with Davit. */
export interface Kubectl {
  /** Resolves with standard output, and rejects with standard error. */
  kubectl(this: void, args: string[], input?: string): Promise<string>;
  /** `kubectl get ARGS` as parsed JSON, or undefined when the object or its kind does not exist. */
  get(this: void, ...args: string[]): Promise<unknown>;
}

export function kubectlFor(kubeconfig: string, context?: string): Kubectl {
  const target = ['--kubeconfig', kubeconfig, ...(context ? ['--context', context] : [])];
  // Discovery is cached by port, and a later cluster may get the same one.
  const env = { ...process.env, KUBECACHEDIR: scratchFolder(), KUBERC: 'off' };

  async function kubectl(args: string[], input?: string): Promise<string> {
    const path = await program('kubectl');
    return new Promise((resolve, reject) => {
      const child = execFile(path, [...target, ...args], { env, maxBuffer: 2 ** 28 }, (error, stdout, stderr) => {
        if (error) reject(new Error(`kubectl ${args.join(' ')}: ${stderr.trim() || error.message}`));
        else resolve(stdout);
      });
      // kubectl may end without reading its input, and then its own error is the one to report.
      child.stdin?.on('error', () => {}).end(input);
    });
  }

  async function get(...args: string[]): Promise<unknown> {
    try {
      return JSON.parse(await kubectl(['get', ...args, '-o', 'json'])) as unknown;
    } catch (error) {
      if (/\(NotFound\)|doesn't have a resource type/.test(String(error))) return undefined;
      throw error;
    }
  }

  return { kubectl, get };
}
