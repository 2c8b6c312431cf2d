import { findProgram, type ProgramName } from '@davit/sandbox';

const found = new Map<ProgramName, Promise<string>>();

/** The path of a real program, fetched on first use if this machine lacks it. */
export function program(name: ProgramName): Promise<string> {
  const path = found.get(name) ?? findProgram(name);
  found.set(name, path);
  return path;
}
