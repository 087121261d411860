import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, test } from 'vitest';
import { sandbox, texts } from '../support/sandbox.js';
import { npmPackage } from '../support/tools.js';

const [PACKAGE, VERSION] = ['@modelcontextprotocol/server-memory', '2026.8.31'];

const installServer = () => join(npmPackage(PACKAGE, VERSION), PACKAGE, 'dist', 'index.js');

test('imports what the reference memory server wrote, and later only what it added', async () => {
  const box = sandbox({ TACIT_EMBEDDER: 'none' });
  const server = {
    command: process.execPath,
    args: [installServer()],
    env: { MEMORY_FILE_PATH: join(box.root, 'graph.jsonl') },
  };
  box.write({ '.mcp.json': JSON.stringify({ mcpServers: { memory: server } }) });
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ ...server, env: { ...box.env, ...server.env }, stderr: 'ignore' }));
  const use = (name, input) => client.callTool({ name, arguments: input });
  try {
    await use('create_entities', {
      entities: [
        { name: 'Billing', entityType: 'service', observations: ['Stores prices in "cents"\nand never floats'] },
        { name: '台帳', entityType: 'database', observations: [] },
      ],
    });
    await use('create_relations', { relations: [{ from: 'Billing', to: '台帳', relationType: 'writes_to' }] });
    expect(box.tacit('import', '--from', 'mcp-memory')).toMatchObject({ imported: 3, failed: 0 });
    await use('add_observations', { observations: [{ entityName: 'Billing', contents: ['Retries webhooks'] }] });
  } finally {
    await client.close();
  }
  expect(box.tacit('import', '--from', 'mcp-memory')).toMatchObject({ imported: 1, skipped: 3 });
  expect(texts(box.tacit('list')).sort()).toEqual([
    'Billing writes to 台帳',
    'Billing: Retries webhooks',
    'Billing: Stores prices in "cents"\nand never floats',
    '台帳 (database)',
  ]);
  expect(texts(box.tacit('recall', 'how are prices stored'))[0]).toContain('cents');
});
