export { valuesFromAssignments } from './assignments.ts';
export { Catalog } from './catalog.ts';
export type { LoadedAddon, Rendering } from './source.ts';
