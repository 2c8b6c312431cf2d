import type { Command } from 'commander';

export function addOpenshift(_program: Command): void {}
