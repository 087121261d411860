// The command lines that setup writes into clients' settings. They must stay the same from release to release.
import type { HookClient, HookEvent } from './hook-protocol.js';
import { quoteForPowerShell, quoteForShell } from './shell.js';

/** Paths that no shell needs quoted, and paths that both bash and PowerShell hand to cmd intact from double quotes. */
const [PLAIN, QUOTABLE] = [/^[\w:/.-]+$/, /^(\w:)?\/[^"“”„$`%&()@^]+$/];

/** A missing launcher must not fail the command, or Gemini CLI blocks the prompt. */
export function hookCommand(
  launcher: string,
  client: HookClient,
  event: HookEvent,
  platform = process.platform,
): string {
  const args = `hook ${client} ${event}`;
  const inShell = (path: string): string => `${quoteForShell(path)} ${args} || true`;
  if (platform !== 'win32') return inShell(launcher);
  const path = launcher.replaceAll('\\', '/');
  // Codex and VS Code fall back from PowerShell to cmd.
  if (PLAIN.test(path)) return `${path}.cmd ${args}`;
  if (client !== 'claude') return `& ${quoteForPowerShell(`${launcher}.cmd`)} ${args}; exit 0`;
  // Claude Code uses Git Bash or, without it, PowerShell, which takes a word that starts with a quote for text.
  return QUOTABLE.test(path) ? `${path.replace('/', '/"')}.cmd" ${args}; exit 0` : inShell(path);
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
  /[\\/]launcher[\\/]+tacit(\.cmd\\?)?['" ]/.test(JSON.stringify(value) ?? '');
