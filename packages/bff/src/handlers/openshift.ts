import type { Handlers } from './handler.ts';

export const openshiftHandlers = {} satisfies Partial<Handlers>;
