import type { Handlers } from './handler.ts';

export const operatorHandlers = {} satisfies Partial<Handlers>;
