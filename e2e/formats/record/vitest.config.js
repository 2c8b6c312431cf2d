import { defineConfig } from 'vitest/config';

// Apart from the tests, since it writes their samples.
export default defineConfig({
  test: {
    include: ['e2e/formats/record/samples.spec.ts'],
    testTimeout: 300_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
