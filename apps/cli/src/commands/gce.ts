import type { Command } from 'commander';

export function addGce(_program: Command): void {}
