import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  root: fileURLToPath(new URL('../..', import.meta.url)),
  test: {
    include: ['e2e/slow/**/*.test.ts'],
    globalSetup: 'e2e/fetch-programs.js',
    maxConcurrency: 3,
    testTimeout: 900_000,
    hookTimeout: 180_000,
  },
});
