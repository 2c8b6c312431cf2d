import type { Handlers } from './handler.ts';

export const sourceHandlers = {} satisfies Partial<Handlers>;
