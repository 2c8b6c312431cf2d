import { defineConfig } from '@playwright/test';
import { launchOptions } from './browser/chromium.js';

export default defineConfig({
  testDir: 'browser',
  // The tests share one sandbox, whose control planes need the other cores.
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: { launchOptions, actionTimeout: 30_000, reducedMotion: 'reduce', screenshot: 'only-on-failure' },
});
