import { existsSync } from 'node:fs';
import { chromium } from '@playwright/test';
import { launchOptions } from '../e2e/browser/chromium.js';
import { runProgram } from './run-program.js';

if (!launchOptions.executablePath && !existsSync(chromium.executablePath())) {
  console.error('Installing Chromium…');
  // Debian's build needs no download from outside the package archive. Ubuntu's is only a pointer to a snap.
  if (process.getuid?.() === 0 && existsSync('/etc/debian_version') && !existsSync('/etc/lsb-release')) {
    runProgram('apt-get', ['update', '-qq']);
    runProgram('apt-get', ['install', '-y', '-qq', '--no-install-recommends', 'chromium', 'fonts-dejavu-core'], {
      DEBIAN_FRONTEND: 'noninteractive',
    });
  } else {
    runProgram('playwright', ['install', 'chromium']);
  }
}
