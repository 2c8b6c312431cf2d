import { chmod, cp, rm } from 'node:fs/promises';
import { build } from 'esbuild';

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
  logLevel: 'warning',
});
await chmod('dist/bin/davit.js', 0o755);
await cp('../web/dist', 'dist/web', { recursive: true });
await cp('../../packages/catalog/addons', 'dist/addons', { recursive: true });
await cp('../../examples', 'dist/examples', { recursive: true });
