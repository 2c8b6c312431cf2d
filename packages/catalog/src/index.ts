export { valuesFromAssignments } from './assignments.ts';
export { Catalog } from './catalog.ts';
export type { LoadedAddon, Rendering, Target } from './source.ts';
export * from './channels/index.ts';
export * from './minikube/index.ts';
export { finishImages } from './images.ts';
