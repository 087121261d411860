// What Claude Code would write and send.
import { CLI } from './built.js';
import { type Place, runNode } from './timing.js';

/** One line of a transcript. */
export function transcriptLine(type: 'user' | 'assistant', text: string, timestamp?: Date): string {
  const message = { role: type, content: [{ type: 'text', text }] };
  return `${JSON.stringify({ type, uuid: crypto.randomUUID(), timestamp, message })}\n`;
}

export const runHook = (place: Place, event: string, session: string, fields: object): string =>
  runNode(place, [CLI, 'hook', 'claude', event], JSON.stringify({ session_id: session, cwd: place.cwd, ...fields }));
