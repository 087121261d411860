import { onTestFinished } from 'vitest';
import { recallForFiles } from '../../src/operations/chats/file.js';
import { recallForPrompt } from '../../src/operations/chats/prompt.js';
import { startConversation } from '../../src/operations/chats/start.js';
import { captureConversation } from '../../src/operations/chats/stop.js';
import { call } from '../../src/operations/registry.js';
import { Workspace } from '../../src/operations/workspace/workspace.js';
import { sandbox } from '../support/sandbox.js';

/** A project with conversations whose transcripts are lists in memory. */
export async function chatting(variables = {}) {
  const box = sandbox({ TACIT_EMBEDDER: 'none', ...variables });
  const workspace = await Workspace.open({ cwd: box.cwd, env: box.env }, { surface: 'hook', author: 'auto' });
  onTestFinished(() => workspace.close());
  const ask = (name, input = {}) => call(workspace.as({ author: 'user' }), name, input);
  let clock = Date.now() - 3_600_000;

  function chat(session) {
    const messages = [];
    const named = { client: 'claude', session };
    const read = (offset) => ({ messages: messages.slice(offset), offset: messages.length });
    const add = (role, text, more = {}) =>
      messages.push({
        id: String(messages.length),
        role,
        text,
        time: new Date((clock += 1000)).toISOString(),
        ...more,
      });
    const stop = () => captureConversation(workspace, { ...named, read });
    return {
      add,
      stop,
      /** Turns alternate, the user's first. */
      say(...turns) {
        turns.forEach((text, at) => add(at % 2 ? 'assistant' : 'user', text));
        return stop();
      },
      start: (source = 'startup') => startConversation(workspace, { ...named, source }),
      prompt: (prompt) => recallForPrompt(workspace, { ...named, prompt }),
      open: (...files) => recallForFiles(workspace, { ...named, files }),
    };
  }

  return {
    ...box,
    workspace,
    ask,
    chat,
    async set(name, value) {
      await ask('configure', { name, value });
      await workspace.resources.refresh();
    },
    /** Oldest first. */
    stored: async (kind) => (await ask('list', { kind, limit: 1000 })).results.reverse(),
  };
}

export const textsOf = (memories) => memories.map(({ text }) => text);
