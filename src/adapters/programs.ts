// How other programs are found.
import type { Environment } from './folders.js';

/** Windows spells it `Path`, which matters once the environment has been copied. */
export const searchPathOf = (env: Environment): string | undefined => env.PATH ?? env.Path;

/** Without this Windows looks in the working folder first, and would run a `git.exe` that came with a clone. */
export const ONLY_FROM_PATH = process.platform === 'win32' ? { NoDefaultCurrentDirectoryInExePath: '1' } : {};
