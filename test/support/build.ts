import { execFileSync } from 'node:child_process';

/** Tests start the real command, so it has to match the source. */
export default function build() {
  execFileSync(process.execPath, ['scripts/build.js'], { stdio: 'inherit' });
}
