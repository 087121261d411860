// Each client's way of writing down one exchange: a prompt, a read of src/cart.ts whose output is FILE BODY, and a reply.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

const timestamp = '2027-01-04T10:00:00.000Z';
const INJECTED = '<tacit-memory>INJECTED</tacit-memory>';
const FILE = 'src/cart.ts';
const words = (text) => [{ type: 'text', text }];
const item = (item) => ({ timestamp, type: 'event_msg', payload: { type: 'item_completed', item } });

export const EXCHANGES = {
  claude: (prompt, reply, id = 'a') => [
    { type: 'attachment', attachment: { type: 'hook_additional_context', content: [INJECTED] } },
    { type: 'user', isMeta: true, message: { content: 'A caveat.' } },
    { type: 'user', message: { content: '<command-name>/clear</command-name>\n<command-args></command-args>' } },
    {
      type: 'user',
      uuid: `${id}1`,
      timestamp,
      message: { content: words(`<ide_selection>FILE BODY</ide_selection>${prompt}`) },
    },
    { type: 'api-request-blob', message: { role: 'user', content: prompt } },
    {
      type: 'assistant',
      uuid: `${id}2`,
      message: {
        content: [
          { type: 'thinking', thinking: 'Hmm.' },
          { type: 'tool_use', name: 'Read', input: { file_path: FILE } },
        ],
      },
    },
    { type: 'user', message: { content: [{ type: 'tool_result', content: words('FILE BODY') }] } },
    { type: 'user', isSidechain: true, message: { content: 'Remember that a subagent was told this.' } },
    { type: 'assistant', uuid: `${id}3`, timestamp, message: { content: words(reply) } },
  ],
  codex: (prompt, reply) => [
    { type: 'response_item', payload: { type: 'message', role: 'developer', content: words(INJECTED) } },
    item({ type: 'UserMessage', content: words(prompt) }),
    item({ type: 'Reasoning', content: words('Hmm.') }),
    item({ type: 'CommandExecution', parsed_cmd: [{ type: 'read', path: FILE }], aggregated_output: 'FILE BODY' }),
    item({ type: 'AgentMessage', content: [{ type: 'Text', text: reply }] }),
  ],
  copilot: (prompt, reply, id = 'a') => [
    { type: 'hook.end', data: { output: INJECTED } },
    { type: 'user.message', id: `${id}1`, timestamp, data: { content: prompt, transformedContent: prompt + INJECTED } },
    {
      type: 'assistant.message',
      id: `${id}2`,
      data: { content: '', toolRequests: [{ name: 'read_file', arguments: JSON.stringify({ filePath: FILE }) }] },
    },
    { type: 'tool.execution_complete', data: { result: { content: 'FILE BODY' } } },
    { type: 'assistant.message', id: `${id}3`, timestamp, data: { content: reply, toolRequests: [] } },
  ],
  cursor: (prompt, reply) => [
    {
      role: 'user',
      message: { content: words(`<attached_files>FILE BODY</attached_files>\n<user_query>\n${prompt}\n</user_query>`) },
    },
    { role: 'assistant', message: { content: [{ type: 'tool_use', name: 'Read', input: { path: FILE } }] } },
    { role: 'assistant', message: { content: words(reply) } },
  ],
  gemini: (prompt, reply, id = 'a') => [
    { id: `${id}0`, type: 'user', content: [{ text: '<session_context>A tree of files.</session_context>' }] },
    {
      id: `${id}1`,
      timestamp,
      type: 'user',
      content: [{ text: `<hook_context>INJECTED</hook_context>\n\n${prompt}` }],
    },
    { id: `${id}2`, type: 'gemini', content: '', toolCalls: [{ name: 'read_file', args: { file_path: FILE } }] },
    {
      id: `${id}2`,
      type: 'gemini',
      content: '',
      toolCalls: [{ name: 'read_file', args: { file_path: FILE }, result: 'FILE BODY' }],
    },
    { id: `${id}3`, type: 'user', content: [{ functionResponse: { response: { output: 'FILE BODY' } } }] },
    { $set: { lastUpdated: timestamp } },
    { id: `${id}4`, timestamp, type: 'gemini', content: reply },
  ],
};

export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

export function put(file, text) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
  return file;
}

/** The fields that each client sends with every event. */
export const PAYLOADS = {
  claude: (cwd, transcript_path) => ({ session_id: 's1', cwd, transcript_path }),
  codex: (cwd, transcript_path) => ({ session_id: 's1', cwd, transcript_path, model: 'm' }),
  copilot: (cwd, transcriptPath) => ({ sessionId: 's1', cwd, transcriptPath, timestamp: 1 }),
  cursor: (cwd, transcript_path) => ({
    conversation_id: 's1',
    cursor_version: '3',
    workspace_roots: [cwd],
    transcript_path,
  }),
  gemini: (cwd, transcript_path) => ({ session_id: 's1', cwd, transcript_path, timestamp }),
};
