export { TemplateChanges } from '@davit/gce';
export { checkedInput, writeTerraform } from './job.ts';
export { applyGce, planGce, previewGce } from './workspace.ts';
