// Builds the package on `npm ci`, `npm pack` and an install from git.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const run = (command) => execSync(command, { stdio: ['ignore', process.stderr, process.stderr] });

// A global install from git passes --global on to the install of the build tools, which then land elsewhere.
if (!existsSync('node_modules/rolldown')) run('npm ci --global=false --prefix=. --include=dev --ignore-scripts');
run('node scripts/build.js');
run('node node_modules/@typescript/native/bin/tsc --project .');
