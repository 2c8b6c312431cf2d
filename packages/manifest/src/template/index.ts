export { type TemplateOptions, renderTemplate } from './execution.ts';
export { renderObjects } from './render-objects.ts';
export type { TemplateFunctions } from './values.ts';
