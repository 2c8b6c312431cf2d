import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

let root: string | undefined;

/** A new temporary folder holding these files, which is removed when this process ends. */
export function scratchFolder(files: Record<string, string | Uint8Array> = {}): string {
  root ??= selfRemovingFolder();
  const folder = mkdtempSync(join(root, 'f'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

// Test runners end their workers with a signal, so no exit handler runs. A shell waits for our pipe to close instead.
function selfRemovingFolder(): string {
  const folder = mkdtempSync(join(realpathSync(tmpdir()), 'davit-test-'));
  const sweeper = spawn('/bin/sh', ['-c', 'read _; rm -rf "$1" || { sleep 1; rm -rf "$1"; }', 'sweeper', folder], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  sweeper.unref();
  (sweeper.stdin as Socket).unref();
  return folder;
}
