import type { Environment } from '../adapters/folders.js';

const SESSION_VARIABLES = [
  'TACIT_SESSION',
  'COPILOT_AGENT_SESSION_ID',
  'CLAUDE_CODE_SESSION_ID',
  'CODEX_THREAD_ID',
  'GEMINI_SESSION_ID',
];

/** The conversation that an agent names to the processes that it starts. An agent started by another inherits its variable, and then we cannot tell. */
export function sessionFrom(env: Environment): string | undefined {
  const named = new Set(SESSION_VARIABLES.map((name) => env[name]).filter(Boolean));
  return env.TACIT_SESSION || (named.size === 1 ? [...named][0] : undefined);
}
