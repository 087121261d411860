// One function for each client, from a row of its transcript to what was said in it.
import { type Fields, fieldsOf, itemsOf, stringOf } from '../json-values.js';
import { filesOfTool } from '../tool-files.js';

export interface Said {
  role: 'user' | 'assistant';
  text: string;
  id?: unknown;
  files?: string[];
}

export type Format = (row: Fields) => Said | undefined;

/** Content is a string or a list of parts, of which only some are words meant for the other side. */
function textOf(content: unknown): string {
  if (typeof content === 'string') return content;
  return itemsOf(content)
    .map(fieldsOf)
    .filter(({ type = 'text', thought }) => !thought && stringOf(type)?.toLowerCase() === 'text')
    .flatMap(({ text }) => stringOf(text) ?? [])
    .join('\n');
}

const filesOfCalls = (calls: unknown, inputField: string): string[] =>
  itemsOf(calls)
    .map(fieldsOf)
    .flatMap((call) => filesOfTool(call.name, call[inputField]));

function ofMessage(role: unknown, message: unknown, id: unknown): Said | undefined {
  if (role !== 'user' && role !== 'assistant') return undefined;
  const { content } = fieldsOf(message);
  return { role, id, text: textOf(content), files: filesOfCalls(content, 'input') };
}

const claude: Format = (row) => {
  if (row.isMeta || row.isSidechain || row.isCompactSummary || row.isApiErrorMessage) return undefined;
  if (fieldsOf(row.message).model === '<synthetic>') return undefined;
  const said = ofMessage(row.type, row.message, row.uuid);
  return said?.text.startsWith('[Request interrupted by user') ? undefined : said;
};

const cursor: Format = (row) => {
  const said = ofMessage(row.role, row.message, undefined);
  const start = said?.role === 'user' ? said.text.indexOf('<user_query>') : -1;
  if (!said || start < 0) return said;
  return { ...said, text: said.text.slice(start + '<user_query>'.length).split('</user_query>', 1)[0]! };
};

function codexFiles({ changes, parsed_cmd }: Fields): string[] {
  const read = itemsOf(parsed_cmd)
    .map(fieldsOf)
    .flatMap(({ type, path }) => (type === 'read' && stringOf(path)) || []);
  return [...Object.keys(fieldsOf(changes)), ...read];
}

const codex: Format = (row) => {
  if (row.type !== 'event_msg') return undefined;
  const event = fieldsOf(row.payload);
  // Older versions wrote these two events in place of items.
  if (event.type === 'user_message') return { role: 'user', text: textOf(event.message) };
  if (event.type === 'agent_message') return { role: 'assistant', text: textOf(event.message) };
  if (event.type !== 'item_completed') return undefined;
  const item = fieldsOf(event.item);
  if (item.type === 'UserMessage') return { role: 'user', text: textOf(item.content) };
  return { role: 'assistant', text: item.type === 'AgentMessage' ? textOf(item.content) : '', files: codexFiles(item) };
};

const gemini: Format = ({ type, id, content, displayContent, toolCalls }) => {
  if (textOf(content).startsWith('<session_context>')) return undefined;
  // With `@file` in a prompt, `content` also holds that file.
  if (type === 'user') return { role: 'user', id, text: textOf(displayContent ?? content) };
  if (type !== 'gemini') return undefined;
  return { role: 'assistant', id, text: textOf(content), files: filesOfCalls(toolCalls, 'args') };
};

const copilot: Format = ({ type, id, data, agentId }) => {
  const { content, toolRequests, parentToolCallId, source = 'user' } = fieldsOf(data);
  if (agentId || parentToolCallId) return undefined;
  if (type === 'user.message') return source === 'user' ? { role: 'user', id, text: textOf(content) } : undefined;
  if (type !== 'assistant.message') return undefined;
  return { role: 'assistant', id, text: textOf(content), files: filesOfCalls(toolRequests, 'arguments') };
};

export const FORMATS = { claude, codex, copilot, cursor, gemini };
