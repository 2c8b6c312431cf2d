import type { Handlers } from './handler.ts';

export const gceHandlers = {} satisfies Partial<Handlers>;
