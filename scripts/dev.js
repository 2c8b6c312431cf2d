// The dashboard with hot reload, in front of a real server on the sandbox.
import './build.js';
import { join } from 'node:path';
import { root } from './run-program.js';

const { createServer } = await import('vite');
const { serve } = await import('../e2e/browser/serve.js');

const server = await serve(process.env.DAVIT_HOME ?? join(root, 'node_modules', '.cache', 'davit-home'), ['--sandbox']);
const proxy = {
  '/api': { target: server.origin, changeOrigin: false },
  '^/\\?token=': { target: server.origin, changeOrigin: false },
};
const page = await createServer({ root: join(root, 'apps', 'web'), server: { host: '127.0.0.1', proxy } });
await page.listen();
console.log(`Open ${page.resolvedUrls.local[0]}?token=${server.token}`);
process.once('SIGINT', () => void Promise.all([page.close(), server.stop()]));
