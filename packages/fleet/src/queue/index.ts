import type { Fleet } from '../fleet.ts';

export function resumeQueue(_fleet: Fleet): void {}
