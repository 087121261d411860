import { existsSync } from 'node:fs';
import type { ChatMessage, TranscriptPart } from '../../../core/chats/chat.js';
import type { HookClient } from '../hook-protocol.js';
import { stringOf } from '../json-values.js';
import { withoutWrappers } from '../wrappers.js';
import { FORMATS } from './formats.js';
import { rowsOf } from './rows.js';

function isoTime(value: unknown): string | undefined {
  const time = new Date(typeof value === 'number' ? value : (stringOf(value) ?? NaN));
  return Number.isNaN(time.getTime()) ? undefined : time.toISOString();
}

/** What was said after a byte offset. A client that keeps no history writes no file. */
export function readTranscript(client: HookClient, file: string, offset: number): TranscriptPart {
  if (!existsSync(file)) return { messages: [], offset };
  // Gemini CLI writes a message again each time that it grows.
  const messages = new Map<string, ChatMessage>();
  for (const { fields, start, end } of rowsOf(file, offset)) {
    offset = end;
    const said = fields && FORMATS[client](fields);
    if (!said) continue;
    const { role, files = [] } = said;
    const text = role === 'user' ? withoutWrappers(said.text) : said.text.trim();
    const id = stringOf(said.id) ?? String(start);
    if (text || files.length)
      messages.set(id, { id, role, text, time: isoTime(fields.timestamp), ...(files.length > 0 && { files }) });
  }
  return { messages: [...messages.values()], offset };
}

const RETRIES = 6;
const RETRY_DELAY = 50;

/** Copilot writes its transcript in batches, and runs the stop hook without waiting for the last one. */
export async function readFinishedTurn(client: HookClient, file: string, offset: number): Promise<TranscriptPart> {
  for (let retries = RETRIES; ; retries--) {
    const part = readTranscript(client, file, offset);
    const last = part.messages.at(-1);
    const isFinished = last ? last.role === 'assistant' && last.text && !last.files : offset > 0;
    if (isFinished || !retries) return part;
    await new Promise((resolve) => setTimeout(resolve, RETRY_DELAY));
  }
}
