#!/usr/bin/env node
import { DavitError, fieldAt, messageOf } from '@davit/api';
import { CommanderError } from 'commander';
import { EXIT } from './exit-status.ts';
import { printError } from './output/terminal.ts';
import { createProgram } from './program.ts';

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error) => {
  if (fieldAt(error, 'code') !== 'EPIPE') throw error;
});

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.usage;
  else {
    printError(messageOf(error));
    const isBadInput = error instanceof DavitError && ['invalid-input', 'not-found', 'too-large'].includes(error.code);
    process.exitCode = isBadInput ? EXIT.usage : EXIT.failed;
  }
}

// A credential plugin or a request to a dead cluster may still be waiting, and must not hold the command up.
await Promise.all(
  [process.stdout, process.stderr].map((stream) => new Promise((flushed) => stream.write('', flushed))),
);
process.exit();
