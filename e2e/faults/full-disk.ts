import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const PROGRAM = fileURLToPath(new URL('../../apps/cli/dist/bin/davit.js', import.meta.url));

/** Runs the built command where no file may hold a byte. Filling a real disk would need root. */
export function runWithFullDisk(kubeconfig: string, home: string, args: string[]) {
  const env = { ...process.env, KUBECONFIG: kubeconfig, DAVIT_HOME: home, MINIKUBE_HOME: home };
  const command = ['-c', 'ulimit -f 0; exec "$@"', 'sh', process.execPath, PROGRAM, ...args];
  return new Promise((resolve) => {
    const child = execFile('/bin/sh', command, { env }, (_, stdout, stderr) =>
      resolve({ status: child.exitCode, stderr, output: stdout + stderr }),
    );
  });
}
