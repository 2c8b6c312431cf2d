import type { Handlers } from './handler.ts';

export const rolloutHandlers = {} satisfies Partial<Handlers>;
