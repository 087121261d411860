import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Environment } from './folders.js';

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer.exe' };

/** Starts the user's browser, and says whether a program could be started. Remote editors and WSL set `BROWSER`. */
export async function openInBrowser(url: string, env: Environment): Promise<boolean> {
  const program = env.BROWSER || OPENERS[process.platform] || 'xdg-open';
  try {
    // For some causes, such as a `.cmd` file on Windows, this throws at once.
    const child = spawn(program, [url], { env, stdio: 'ignore', detached: true });
    child.unref();
    await once(child, 'spawn');
    return true;
  } catch {
    return false;
  }
}
