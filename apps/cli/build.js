import { chmod, cp, readFile, rm } from 'node:fs/promises';
import { build } from 'esbuild';

/** A chunk's imports run before its own code, so the polyfill must sit in the module that needs it. */
const reflectFirst = {
  name: 'reflect-first',
  setup(bundler) {
    bundler.onLoad({ filter: /tsyringe[\\/]dist[\\/]\w+[\\/]index\.js$/ }, async ({ path }) => ({
      contents: `import 'reflect-metadata';\n${await readFile(path, 'utf8')}`,
    }));
  },
};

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

await rm('dist', { recursive: true, force: true });
await build({
  entryPoints: { davit: 'src/main.ts' },
  outdir: 'dist/bin',
  bundle: true,
  // What a command imports on demand stays out of every other command's start-up.
  splitting: true,
  minify: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  banner: {
    js: "import { createRequire as davitRequire } from 'node:module'; const require = davitRequire(import.meta.url);",
  },
  plugins: [reflectFirst, kubeconfigOnly],
  logLevel: 'warning',
});
await chmod('dist/bin/davit.js', 0o755);
await cp('../web/dist', 'dist/web', { recursive: true });
await cp('../../packages/catalog/addons', 'dist/addons', { recursive: true });
await cp('../../examples', 'dist/examples', { recursive: true });
