import type { Fleet } from '../fleet.ts';

export function resumeOperators(_fleet: Fleet): void {}
