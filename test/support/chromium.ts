import { chromium } from 'playwright-core';
import { findOnPath, installPackages } from './system-packages.js';

const findChromium = () =>
  process.env.TACIT_TEST_CHROMIUM ?? findOnPath('chromium', 'chromium-browser', 'google-chrome');

/** A headless browser that can reach 127.0.0.1 and nothing else. `TACIT_TEST_CHROMIUM` names one that is not on the path. */
export function launchChromium() {
  if (!findChromium()) installPackages('chromium', 'fonts-liberation');
  return chromium.launch({
    executablePath: findChromium(),
    args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
}
