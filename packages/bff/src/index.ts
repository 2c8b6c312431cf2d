export { errorLog } from './log.ts';
export { startServer } from './server.ts';
export { tokenEntrance } from './token-sign-in.ts';
