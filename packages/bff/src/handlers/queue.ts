import type { Handlers } from './handler.ts';

export const queueHandlers = {} satisfies Partial<Handlers>;
