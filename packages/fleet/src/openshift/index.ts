export { discardsEdit, type Generated } from '@davit/openshift';
export { InstallFolder } from './install-folder.ts';
export { previewOpenshift } from './preview.ts';
