export { configuredSources, createCatalog } from './configured.ts';
export { saveForAirGap } from './save.ts';
export { Sources } from './sources.ts';
