import type { Command } from 'commander';

export function addChannels(_program: Command): void {}
