import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

function findChromium() {
  const onPath = (process.env.PATH ?? '').split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  return process.env.TACIT_TEST_CHROMIUM ?? onPath.find(existsSync);
}

/** The path of Chromium, which root gets from the system's packages if it is missing. */
export function ensureChromium() {
  if (!findChromium() && process.getuid?.() === 0) {
    const apt = (...args) =>
      execFileSync('apt-get', ['-o', 'DPkg::Lock::Timeout=300', ...args], {
        env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
        maxBuffer: Infinity,
      });
    apt('update');
    apt('install', '--yes', '--no-install-recommends', 'chromium', 'fonts-liberation');
  }
  const path = findChromium();
  if (!path) throw new Error('These tests need Chromium. Install it, or set TACIT_TEST_CHROMIUM to its path.');
  return path;
}

/** A headless browser that can reach 127.0.0.1 and nothing else. */
export function launchChromium() {
  return chromium.launch({
    executablePath: ensureChromium(),
    args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
}
