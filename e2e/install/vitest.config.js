import { defineConfig } from 'vitest/config';

// Apart from the other tests, since installing from git takes packages from the registry.
export default defineConfig({
  test: { include: ['e2e/install/*.test.ts'], testTimeout: 600_000, expect: { poll: { timeout: 120_000 } } },
});
