// How each client wants its hooks written down.
import { hookCommand } from './commands.js';
import type { Entry } from './config/entry.js';
import { HOOK_EVENTS, type HookClient, type HookEvent, PROTOCOLS } from './hook-protocol.js';

/** Far above what a hook takes: it keeps to its own, shorter deadline. */
const SECONDS = 15;

const grouped =
  (fileTools: string, timeout: (event: HookEvent) => number) =>
  (command: string, event: HookEvent): object => ({
    ...(event === 'tool' && { matcher: fileTools }),
    hooks: [{ type: 'command', command, timeout: timeout(event) }],
  });

const HOOK_SHAPES: Record<HookClient, (command: string, event: HookEvent) => object> = {
  claude: grouped('Read|Edit|MultiEdit|Write|NotebookEdit', () => SECONDS),
  // Codex allows no more than 3 seconds at the end of a session.
  codex: grouped('Bash|apply_patch', (event) => (event === 'end' ? 3 : SECONDS)),
  gemini: grouped('read_file|write_file|replace', () => SECONDS * 1000),
  copilot: (command) => ({ type: 'command', command, timeout: SECONDS }),
  cursor: (command) => ({ command, timeout: SECONDS }),
};

export const hookEntries = (launcher: string, client: HookClient): Entry[] =>
  HOOK_EVENTS.flatMap((event): Entry[] => {
    const name = PROTOCOLS[client].events[event];
    const command = hookCommand(launcher, client, event);
    return name ? [{ kind: 'hook', within: ['hooks', name], value: HOOK_SHAPES[client](command, event), command }] : [];
  });
