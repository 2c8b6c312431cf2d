export { listReleases } from './helm-releases.ts';
export { keptFieldsOf } from './kept-fields.ts';
