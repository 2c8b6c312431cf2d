import type { Command } from 'commander';

export function addOperators(_program: Command): void {}
