export { discardsEdit, holdsSecret } from './changes.ts';
export { SECRET_KEYS } from './config/redact.ts';
export { INSTALL_CONFIG, isInstallFile, loadManifests, recoverInstallConfig, STATE_FILE } from './folder.ts';
export { type Generated, type GenerateOptions, type Generation, generateManifests } from './generate.ts';
export { previewChange } from './preview.ts';
