import { spawn } from 'node:child_process';
import type { Environment } from './folders.js';

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer.exe' };

/** Starts the user's browser, and says whether a program could be started. Remote editors and WSL set `BROWSER`. */
export function openInBrowser(url: string, env: Environment): Promise<boolean> {
  const program = env.BROWSER || OPENERS[process.platform] || 'xdg-open';
  return new Promise((resolve) => {
    spawn(program, [url], { env, stdio: 'ignore', detached: true })
      .once('spawn', () => resolve(true))
      .once('error', () => resolve(false))
      .unref();
  });
}
