import { execFileSync } from 'node:child_process';

export const VSIX = 'tacit.vsix';

/** The suite tests the file that users install. */
export default function packageExtension() {
  execFileSync(process.execPath, ['extension/scripts/package.js']);
}
