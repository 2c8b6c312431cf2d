import { createHash } from 'node:crypto';
import { chmod, cp, rm, writeFile } from 'node:fs/promises';
import { build } from 'esbuild';

/**
 * client-node's kubeconfig module imports the generated API clients and undici for methods that Davit never calls.
 * Loading them would add a tenth of a second to every command.
 */
const kubeconfigOnly = {
  name: 'kubeconfig-only',
  setup(bundler) {
    bundler.onResolve({ filter: /^(undici|\.\/gen\/index\.js)$/ }, ({ path, importer }) =>
      /client-node[\\/]dist[\\/]config\.js$/.test(importer) ? { path, namespace: 'left-out' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'left-out' }, () => ({ contents: 'module.exports = {};' }));
  },
};

const forNode = {
  bundle: true,
  minify: true,
  // Only a script can be given cached bytecode.
  format: 'cjs',
  platform: 'node',
  target: 'node20',
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': 'bundleUrl' },
  logLevel: 'warning',
};
const prologue = '"use strict";const bundleUrl=require("node:url").pathToFileURL(__filename).href;';

await rm('dist', { recursive: true, force: true });
await build({
  ...forNode,
  entryPoints: ['src/launch.ts'],
  outfile: 'dist/bin/davit.js',
  banner: { js: prologue },
});
const {
  outputFiles: [main],
} = await build({ ...forNode, entryPoints: ['src/main.ts'], plugins: [kubeconfigOnly], write: false });
// esbuild leaves regular expressions and comments as they are written.
const ascii = main.text.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
const script = `(function(require,module,__filename){${prologue}${ascii}\nreturn module.exports})`;
await writeFile('dist/bin/main.js', `${script}\n//${createHash('sha256').update(script).digest('hex')}\n`);
await writeFile('dist/bin/package.json', '{ "type": "commonjs" }\n');
await chmod('dist/bin/davit.js', 0o755);
await cp('../web/dist', 'dist/web', { recursive: true });
await cp('../../packages/catalog/addons', 'dist/addons', { recursive: true });
await cp('../../examples', 'dist/examples', { recursive: true });
