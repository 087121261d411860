import { expect, test } from 'vitest';
import { filesHolding, sandbox, texts } from './support/sandbox.js';

test('what the command remembers, an MCP client gets back in plain English', async () => {
  const box = sandbox();
  box.commit('Start');
  box.tacit('remember', 'We store prices as integer cents, never floats.', '--kind', 'decision');

  const client = await box.mcp();
  const reply = await client.callTool({ name: 'recall', arguments: { query: 'How should prices be stored?' } });

  expect(texts(reply.structuredContent)).toEqual(['We store prices as integer cents, never floats.']);
  expect(reply.content[0].text).toContain('integer cents');
  expect(filesHolding(box.root, 'integer cents')).toEqual([]);
});
