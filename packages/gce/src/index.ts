export { TemplateChanges } from './plan.ts';
export { readTemplates, writtenFields } from './read-templates.ts';
export { renderTemplates } from './render.ts';
export { formSchema, SECRET_KEYS, type Input as TemplateInput } from './schema.ts';
export { dataFilesIn, MODULE_FILE, terraformModule } from './terraform.ts';
