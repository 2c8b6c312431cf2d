export { errorLog } from './log.ts';
export { startServer } from './server.ts';
