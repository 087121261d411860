// The command lines that setup writes into clients' settings. They must stay the same from release to release.
import type { HookClient, HookEvent } from './hook-protocol.js';
import { quoteForPowerShell, quoteForShell } from './shell.js';

/** `|| true`, because Gemini CLI blocks the prompt when a hook's command is missing. */
export function hookCommand(
  launcher: string,
  client: HookClient,
  event: HookEvent,
  platform = process.platform,
): string {
  const args = `hook ${client} ${event}`;
  const path = platform === 'win32' ? launcher.replaceAll('\\', '/') : launcher;
  // On Windows Claude Code runs hooks in Git Bash, and the others in PowerShell.
  if (platform !== 'win32' || client === 'claude') return `${quoteForShell(path)} ${args} || true`;
  // Some versions use cmd instead. A path that needs no quotes runs in either.
  if (/^[\w:/.-]+$/.test(path)) return `${path}.cmd ${args}`;
  return `& ${quoteForPowerShell(`${launcher}.cmd`)} ${args}; exit 0`;
}

export interface ServerCommand {
  command: string;
  args: string[];
}

/** `call` keeps cmd from stripping the quotes around the path. */
export const launcherCommand = (launcher: string, args: string[], platform = process.platform): ServerCommand =>
  platform === 'win32'
    ? { command: 'cmd.exe', args: ['/d', '/c', 'call', `${launcher}.cmd`, ...args] }
    : { command: launcher, args };

/** Whether a command or an entry runs a launcher, also one in another data folder. Nothing else is ours to change. */
export const runsLauncher = (value: unknown): boolean =>
  /[\\/]launcher[\\/]+tacit(\.cmd)?['" ]/.test(JSON.stringify(value) ?? '');
