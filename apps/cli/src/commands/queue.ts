import type { Command } from 'commander';

export function addQueue(_program: Command): void {}
