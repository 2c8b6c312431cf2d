import type { Command } from 'commander';

export function addRollouts(_program: Command): void {}
