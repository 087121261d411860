// The VSIX runs the bundle on the editor's own Node, which is older than the one that the package requires.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { PAYLOADS } from '../agents/fixtures.js';
import { CLI, sandbox, scratchFolder, texts } from '../support/sandbox.js';
import { serve } from '../support/server.js';
import { condaPrograms } from '../support/tools.js';

/** No newer than that of the oldest VS Code which the manifest admits. */
const EDITOR_NODE = '22.19.0';

let node;
beforeAll(() => void (node = join(condaPrograms('nodejs', EDITOR_NODE), 'node')));

const NOTE = 'The staging database listens on port 6543.';
const QUESTION = 'Which port does the staging database listen on?';

function remembering() {
  const box = sandbox({ TACIT_EMBEDDER: 'none' }, scratchFolder(), node);
  box.tacit('remember', NOTE);
  return box;
}

test('the main job runs, and the present Node reads what it wrote', () => {
  const box = remembering();
  box.commit('Move the staging database to another port');
  box.tacit('capture');
  const { stdout, stderr } = box.run(['recall', QUESTION, '--json']);
  expect([texts(JSON.parse(stdout)), stderr]).toEqual([[NOTE, 'Move the staging database to another port'], '']);
  const present = spawnSync(process.execPath, [CLI, 'list'], { cwd: box.cwd, env: box.env, encoding: 'utf8' });
  expect(present.stdout).toContain(NOTE);
});

test('the MCP server answers', async () => {
  const client = await remembering().mcp();
  const reply = await client.callTool({ name: 'recall', arguments: { query: QUESTION } });
  expect(texts(reply.structuredContent)).toEqual([NOTE]);
});

test('a hook answers', () => {
  const box = remembering();
  const input = JSON.stringify({ ...PAYLOADS.claude(box.cwd), prompt: QUESTION });
  expect(box.run(['hook', 'claude', 'prompt'], { input })).toMatchObject({
    stdout: expect.stringContaining(NOTE),
    stderr: '',
  });
});

test('the HTTP server answers', async () => {
  const { post } = await serve(remembering());
  expect(texts(await (await post('/api/recall', { query: QUESTION })).json())).toEqual([NOTE]);
});

test('a bundle goes to another store', () => {
  const [from, to] = [remembering(), sandbox({}, scratchFolder(), node)];
  const [file, input] = [join(from.root, 'shop.tacit'), 'a made-up passphrase'];
  expect(from.run(['export', file, '--passphrase'], { input }).status).toBe(0);
  expect(to.run(['import', file, '--passphrase'], { input }).status).toBe(0);
  expect(texts(to.tacit('list'))).toEqual([NOTE]);
});
