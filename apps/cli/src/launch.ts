#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';
import { CompileCache } from './compile-cache.ts';
import { EXIT } from './exit-status.ts';
import type * as Main from './main.ts';

type Bundle = (require: NodeJS.Require, module: object, filename: string) => typeof Main;

const filename = fileURLToPath(new URL('main.js', import.meta.url));
// The build escapes all but ASCII, and this is the quickest decoding.
const source = readFileSync(filename, 'latin1');
const cache = new CompileCache(source.slice(source.lastIndexOf('//')));
const script = new Script(source, { filename, cachedData: cache.code });
const { main } = (script.runInThisContext() as Bundle)(createRequire(filename), {}, filename);

// Should a command wait for something that can no longer happen, Node would end with 0.
process.once('beforeExit', () => {
  process.exitCode = EXIT.failed;
});

void main().then((command) => {
  if (command && !process.exitCode) cache.cover(command, script);
  // A credential plugin or a request to a dead cluster may still be waiting, and must not hold the command up.
  process.exit();
});
