import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { TacitError } from '../../core/errors.js';
import { MINUTE } from '../../core/time.js';
import type { Environment } from '../folders.js';
import { ONLY_FROM_PATH } from '../programs.js';

/** The first line that the command prints. Its output and its errors are never repeated, since they may hold the key. */
export async function runKeyCommand(command: string, env: Environment): Promise<string> {
  const child = spawn(command, {
    shell: true,
    env: { ...env, ...ONLY_FROM_PATH },
    stdio: ['ignore', 'pipe', 'ignore'],
    timeout: MINUTE,
    windowsHide: true,
  });
  const output = text(child.stdout);
  const [status] = (await once(child, 'exit')) as [number | null];
  const secret = status === 0 ? (await output).split('\n', 1)[0]!.trim() : '';
  if (secret) return secret;
  const fault =
    status === 0 ? 'printed nothing' : status === null ? 'did not finish in a minute' : `exited with status ${status}`;
  throw new TacitError('key_missing', `The key command ${fault}.`, { hint: 'Run it yourself to see why.' });
}
