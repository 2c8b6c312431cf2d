import type { Fleet } from '../fleet.ts';

export function resumeRollouts(_fleet: Fleet): void {}
