// Starts Tacit as an agent would: through a shell or the launcher, with next to nothing in the environment.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { TacitError } from '../../core/errors.js';
import type { Environment } from '../folders.js';
import { searchPathOf } from '../programs.js';
import { hookCommand, launcherCommand, type ServerCommand } from './commands.js';
import type { HookClient } from './hook-protocol.js';
import { type Fields, fieldsOf, itemsOf, parseFields } from './json-values.js';

const TIMEOUT = 20_000;
const WINDOWS = process.platform === 'win32';

const bare = (env: Environment): Environment =>
  WINDOWS ? { SystemRoot: env.SystemRoot, PATH: searchPathOf(env), PATHEXT: env.PATHEXT } : { PATH: '/usr/bin:/bin' };

/** Sends lines of JSON, and resolves to the first line in return that is wanted. */
function exchange(
  { command, args }: ServerCommand,
  cwd: string,
  env: Environment,
  messages: object[],
  wanted: (reply: Fields) => unknown,
): Promise<Fields> {
  const child = spawn(command, args, { cwd, env: bare(env), timeout: TIMEOUT, windowsHide: true });
  let [complaint, answer]: [string, Fields?] = [''];
  child.stderr.on('data', (chunk: Buffer) => (complaint += chunk.toString()));
  child.stdin.on('error', () => undefined).write(messages.map((message) => `${JSON.stringify(message)}\n`).join(''));
  createInterface({ input: child.stdout }).on('line', (line) => {
    const reply = parseFields(line);
    if (!reply || !wanted(reply)) return;
    answer = reply;
    child.stdin.end();
  });
  return new Promise((resolve, reject) => {
    const fail = (reason: string): void =>
      reject(
        new TacitError(
          'unavailable',
          `Tacit did not answer when started as agents start it${reason && `: ${reason}`}.`,
          { hint: 'Run `tacit setup` again.' },
        ),
      );
    child.on('error', (error) => fail(error.message));
    // What a killed shell had started may keep the pipes open.
    child.on('exit', (_, signal) => signal && child.stdio.forEach((pipe) => pipe?.destroy()));
    child.on('close', () => (answer ? resolve(answer) : fail(complaint.trim().split('\n', 1)[0]!)));
  });
}

export interface Probed {
  /** The stores that a hook cannot open, and why. */
  closed: { scope: 'repo' | 'user'; code: string; message: string }[];
}

/** A hook answers this payload by opening the stores, and does nothing else. */
export async function probeHook(launcher: string, client: HookClient, cwd: string, env: Environment): Promise<Probed> {
  // Which shell a client would use on Windows cannot be told from outside.
  const command = WINDOWS
    ? launcherCommand(launcher, ['hook', client, 'start'])
    : { command: '/bin/sh', args: ['-c', hookCommand(launcher, client, 'start')] };
  const { closed } = await exchange(command, cwd, env, [{ tacit_probe: true, cwd }], (reply) => reply.closed);
  return { closed: closed as Probed['closed'] };
}

/** Resolves to the number of tools that the server offers. */
export async function probeServer(launcher: string, cwd: string, env: Environment): Promise<number> {
  const params = {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'tacit-doctor', version: '1' },
  };
  const messages = [
    { id: 1, method: 'initialize', params },
    { method: 'notifications/initialized' },
    { id: 2, method: 'tools/list' },
  ];
  const { result } = await exchange(
    launcherCommand(launcher, ['mcp']),
    cwd,
    env,
    messages.map((message) => ({ jsonrpc: '2.0', ...message })),
    ({ id }) => id === 2,
  );
  return itemsOf(fieldsOf(result).tools).length;
}
