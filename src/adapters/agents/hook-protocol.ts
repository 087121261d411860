// What clients send to a hook, and what they accept back.
import { join } from 'node:path';
import type { Injection, StartEvent } from '../../core/chats/chat.js';
import type { ClientFolders } from './client-folders.js';
import { type Fields, itemsOf, stringOf } from './json-values.js';
import { filesOfTool } from './tool-files.js';
import { withoutWrappers } from './wrappers.js';

export const HOOK_EVENTS = ['start', 'prompt', 'tool', 'stop', 'end', 'compact'] as const;
export type HookEvent = (typeof HOOK_EVENTS)[number];
export type HookClient = 'claude' | 'codex' | 'copilot' | 'cursor' | 'gemini';

interface Protocol {
  /** The client's names. `compact` is only for those that do not run `start` again after a compaction. */
  events: Partial<Record<HookEvent, string>>;
  reply(injection: Injection, eventName: string | undefined): object;
}

const nested: Protocol['reply'] = ({ text, notice }, hookEventName) => ({
  hookSpecificOutput: { hookEventName, additionalContext: text },
  systemMessage: notice,
});

const COMMON_EVENTS = {
  start: 'SessionStart',
  prompt: 'UserPromptSubmit',
  tool: 'PostToolUse',
  stop: 'Stop',
  end: 'SessionEnd',
};

export const PROTOCOLS: Record<HookClient, Protocol> = {
  claude: { events: COMMON_EVENTS, reply: nested },
  codex: { events: COMMON_EVENTS, reply: nested },
  // Copilot's runtime reads only the flat form, and VS Code's local agent only the nested one. The latter shows
  // `systemMessage` as a warning, so there the extension tells the user what was recalled.
  copilot: {
    events: { ...COMMON_EVENTS, compact: 'PreCompact' },
    reply: ({ text }, eventName) => ({ additionalContext: text, ...nested({ text }, eventName) }),
  },
  cursor: {
    events: {
      start: 'sessionStart',
      prompt: 'beforeSubmitPrompt',
      tool: 'postToolUse',
      stop: 'stop',
      end: 'sessionEnd',
      compact: 'preCompact',
    },
    reply: ({ text }, eventName) => ({
      additional_context: text,
      ...(eventName === 'beforeSubmitPrompt' && { continue: true }),
    }),
  },
  gemini: { events: { ...COMMON_EVENTS, prompt: 'BeforeAgent', tool: 'AfterTool', stop: 'AfterAgent' }, reply: nested },
};

export const isHookClient = (name: string): name is HookClient => Object.hasOwn(PROTOCOLS, name);

export interface HookInput {
  /** The client that is really running. Copilot and Cursor also run the hooks that are set for Claude Code. */
  client: HookClient;
  session: string | undefined;
  /** Set within a subagent, whose context is apart from the conversation's. */
  subagent: string | undefined;
  cwd: string | undefined;
  source: StartEvent['source'];
  prompt: string;
  files: string[];
  transcript: string | undefined;
}

function realClient(named: HookClient, payload: Fields, transcript: string | undefined): HookClient {
  if (payload.cursor_version) return 'cursor';
  const fromCopilot = transcript
    ? /[\\/](session-state|GitHub\.copilot-chat)[\\/]/i.test(transcript)
    : payload.timestamp;
  return named === 'claude' && fromCopilot ? 'copilot' : named;
}

export function parseHookInput(named: HookClient, payload: Fields, folders: ClientFolders): HookInput {
  const given = stringOf(payload.transcript_path ?? payload.transcriptPath);
  const client = realClient(named, payload, given);
  const session = stringOf(payload.conversation_id ?? payload.session_id ?? payload.sessionId);
  // Cursor runs hooks in its own folder, and writes a Windows path as /c:/...
  const root = stringOf(itemsOf(payload.workspace_roots)[0])?.replace(/^\/(?=[a-z]:)/i, '');
  // Copilot names its transcript at the end of a turn, but not at the end of the session.
  const usual =
    client === 'copilot' && session && /^[\w-]+$/.test(session)
      ? join(folders.copilot, 'session-state', session, 'events.jsonl')
      : undefined;
  return {
    client,
    session,
    subagent: stringOf(payload.agent_id),
    cwd: root ?? stringOf(payload.cwd),
    source: (['resume', 'compact', 'clear'] as const).find((source) => source === payload.source) ?? 'startup',
    prompt: withoutWrappers(stringOf(payload.prompt) ?? ''),
    files: filesOfTool(payload.tool_name ?? payload.toolName, payload.tool_input ?? payload.toolArgs),
    transcript: given ?? usual,
  };
}

const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** On Windows it is all ASCII, since PowerShell may read a program's output in the console's code page. */
export function formatReply(
  client: HookClient,
  event: HookEvent,
  injection: Injection,
  platform = process.platform,
): string {
  const protocol = PROTOCOLS[client];
  const json = JSON.stringify(protocol.reply(injection, protocol.events[event]));
  return `${platform === 'win32' ? json.replace(/[\u0080-\uffff]/g, escapeUnit) : json}\n`;
}
