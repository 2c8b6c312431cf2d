import type { Handlers } from './handler.ts';

export const channelHandlers = {} satisfies Partial<Handlers>;
