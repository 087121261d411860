import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** Where the end-to-end suites keep what they install. It outlives the checkout, so that a second run is quick. */
export function toolsFolder(name = '') {
  const folder = join(process.env.TACIT_TEST_TOOLS ?? join(homedir(), '.cache', 'tacit-test-tools'), name);
  mkdirSync(folder, { recursive: true });
  return folder;
}
