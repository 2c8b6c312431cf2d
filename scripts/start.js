import './build.js';

// In this process, so that Ctrl-C reaches the server and nothing stands between them.
const program = new URL('../apps/cli/dist/bin/davit.js', import.meta.url);
process.argv.splice(2, 0, 'serve');
await import(program.href);
