export { findProgram } from './programs/find-program.ts';
export type { ProgramName } from './programs/requirements.ts';
export type { Progress } from './progress.ts';
