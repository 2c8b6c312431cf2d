import type { Handlers } from './handler.ts';

export const workspaceHandlers = {} satisfies Partial<Handlers>;
