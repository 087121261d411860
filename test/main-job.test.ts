import { expect, test } from 'vitest';
import { filesHolding, sandbox, texts } from './support/sandbox.js';

test('an MCP client gets back the history and a decision, by asking in plain English', async () => {
  const box = sandbox();
  box.commit('Retry failed webhooks with exponential backoff');
  box.commit('Add a dark theme');
  box.tacit('capture');
  box.tacit('remember', 'We store prices as integer cents, never floats.', '--kind', 'decision');

  const client = await box.mcp();
  const reply = await client.callTool({ name: 'recall', arguments: { query: 'How should prices be stored?' } });

  expect(texts(reply.structuredContent)).toEqual(['We store prices as integer cents, never floats.']);
  expect(reply.content[0].text).toContain('integer cents');
  const history = await client.callTool({ name: 'recall', arguments: { query: 'What happens when a webhook fails?' } });
  expect(texts(history.structuredContent)).toEqual(['Retry failed webhooks with exponential backoff']);
  expect(filesHolding(box.root, 'integer cents')).toEqual([]);
});
