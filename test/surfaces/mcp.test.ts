import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { expect, test } from 'vitest';
import { CLI, sandbox, texts } from '../support/sandbox.js';

const tokens = (text) => text.length / 4;
const use = (client, name, input, more) => client.callTool({ name, arguments: input, ...more });

test('five tools fit in 1,100 tokens, even where the client names no project or conversation', async () => {
  const { tools } = await (await sandbox().at('home').mcp()).listTools();

  expect(tools.map(({ name }) => name).sort()).toEqual(['feedback', 'memory_files', 'recall', 'remember', 'task']);
  expect(tokens(JSON.stringify(tools))).toBeLessThanOrEqual(1100);
});

test("a structured summary is saved as an agent's, and every part of it is searchable", async () => {
  const box = sandbox();
  const client = await box.mcp();
  const summary = {
    topic: 'Queue choice',
    decisions: ['Use SQS'],
    openQuestions: ['Dead letters?'],
    nextSteps: ['Write the consumer'],
    planId: 'P-17',
  };
  const saved = await use(client, 'remember', { summary, status: 'record', tags: null });

  expect(box.tacit('show', saved.structuredContent.id)).toMatchObject({
    kind: 'summary',
    status: 'record',
    author: 'agent',
    details: summary,
  });
  for (const query of ['dead letters', 'consumer', 'P-17']) {
    expect((await use(client, 'recall', { query })).structuredContent.results).toMatchObject([
      { id: saved.structuredContent.id },
    ]);
  }
});

test('a reply fits its budget, says what was left out, and a cut memory can be had by id', async () => {
  const box = sandbox();
  const long = (number) => `Fix ${number}: ${Array.from({ length: 400 }, (_, word) => `w${number}x${word}`).join(' ')}`;
  await (await box.open()).import({ records: Array.from({ length: 200 }, (_, number) => ({ text: long(number) })) });
  const client = await box.mcp();

  expect((await use(client, 'recall', { query: 'fix' })).structuredContent.results).toHaveLength(3);
  const { content, structuredContent } = await use(client, 'recall', { query: 'fix', limit: 100 });
  for (const form of [content[0].text, JSON.stringify(structuredContent)])
    expect(tokens(form)).toBeLessThanOrEqual(800);
  expect(structuredContent.results.length + structuredContent.omitted).toBe(100);
  expect(content[0].text).toContain(`${structuredContent.omitted} memories more did not fit`);
  expect((await use(client, 'recall', { id: structuredContent.results[0].id })).content[0].text).toContain('x399');
});

test('neither 10,000 matching commits nor a memory of 100,000 tokens floods a reply', async () => {
  const box = sandbox();
  const commits = Array.from({ length: 10_000 }, (_, n) => ({ kind: 'commit', ref: `c${n}`, text: `Fix issue ${n}` }));
  const output = `Build log\n${'warning: unused variable in the linker script\n'.repeat(10_000)}`;
  await (await box.open()).import({ records: [...commits, { ref: 'log', text: output }] });
  const client = await box.mcp();
  const reply = async (input) => (await use(client, 'recall', input)).content[0].text;

  const [many, long] = [await reply({ query: 'fix', limit: 100 }), await reply({ query: 'build log linker' })];
  expect([many, long]).toEqual([
    expect.stringMatching(/\d+ memories more did not fit/),
    expect.stringContaining('linker'),
  ]);
  for (const text of [many, long]) expect(tokens(text)).toBeLessThanOrEqual(800);
  expect(tokens(await reply({ id: 'log' }))).toBeLessThanOrEqual(6000);
});

test('"nothing known" and a failure are different answers', async () => {
  const box = sandbox({ TACIT_KEY: 'ab'.repeat(32) });
  box.tacit('remember', 'Prices are in cents');
  const nothing = await use(await box.mcp(), 'recall', { query: 'kubernetes' });
  const failed = await use(await box.mcp({ env: { TACIT_KEY: '' } }), 'recall', { query: 'prices' });

  expect([nothing.isError, nothing.content[0].text]).toEqual([undefined, expect.stringContaining('Nothing is known')]);
  expect([failed.isError, failed.content[0].text]).toEqual([true, expect.stringContaining('TACIT_KEY is not set')]);
});

test('started outside a project, the server never guesses, and takes a cwd or a single root', async () => {
  const box = sandbox();
  box.tacit('remember', 'Prices are in cents');
  const client = await box.at('home').mcp();
  expect((await use(client, 'remember', { text: 'Where?' })).content[0].text).toContain('`cwd`');
  expect((await use(client, 'recall', { query: 'prices' })).content[0].text).toContain('No project is known');
  expect((await use(client, 'recall', { query: 'prices', cwd: box.cwd })).content[0].text).toContain('in cents');

  const rooted = new Client({ name: 'test', version: '1' }, { capabilities: { roots: {} } });
  rooted.setRequestHandler('roots/list', () => ({ roots: [{ uri: pathToFileURL(box.cwd).href }] }));
  await box.at('home').mcp({}, rooted);
  expect((await use(rooted, 'recall', { query: 'prices' })).content[0].text).toContain('in cents');
});

test('the conversation comes from request metadata or from a variable', async () => {
  const box = sandbox();
  await use(await box.mcp(), 'remember', { text: 'Scratch plan', scope: 'session' }, { _meta: { sessionId: 'one' } });
  const recalled = async (session) =>
    texts(
      (await use(await box.mcp({ env: { CLAUDE_CODE_SESSION_ID: session } }), 'recall', { query: 'scratch plan' }))
        .structuredContent,
    );

  expect([await recalled('one'), await recalled('two')]).toEqual([['Scratch plan'], []]);
});

test('a running server follows `tacit off` and `tacit on`', async () => {
  const box = sandbox();
  const client = await box.mcp();
  await use(client, 'remember', { text: 'While on' });
  box.tacit('off');
  for (const [name, input] of [
    ['remember', { text: 'While off' }],
    ['recall', { query: 'while' }],
  ]) {
    expect((await use(client, name, input)).content[0].text).toContain('turned off');
  }
  box.tacit('on');
  expect(texts((await use(client, 'recall', { query: 'while on', scope: 'repo' })).structuredContent)).toEqual([
    'While on',
  ]);
});

test('the log records each tool call, without its text', async () => {
  const box = sandbox({ TACIT_LOG_LEVEL: 'debug' });
  const client = await box.mcp();
  await use(client, 'remember', { text: 'Marmalade is the codename' });
  await use(client, 'recall', { query: 'marmalade' });
  await use(client, 'recall', { id: 'marmalade' });
  await use(client, 'recall', { limit: 'marmalade' });
  const log = readFileSync(join(box.env.TACIT_HOME, 'data', 'logs', 'tacit.log'), 'utf8');

  const calls = log
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .filter(({ surface }) => surface === 'mcp');
  expect(calls).toMatchObject([
    { event: 'remember' },
    { event: 'recall' },
    { code: 'not_found' },
    { code: 'invalid_input' },
  ]);
  expect(log).not.toMatch(/marmalade/i);
});

test('100 servers, closed through stdin or by a signal, leave no process', async () => {
  const box = sandbox();
  box.tacit('remember', 'Prices are in cents');
  const messages = [
    {
      id: 1,
      method: 'initialize',
      params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'test', version: '1' } },
    },
    { id: 2, method: 'tools/call', params: { name: 'recall', arguments: { query: 'prices' } } },
  ];
  async function cycle(round) {
    const { child, done } = box.start([CLI, 'mcp'], { detached: true });
    child.stdin.write(messages.map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`).join(''));
    if (round % 3) await once(child.stdout, 'readable');
    if (round % 3 === 1) child.kill('SIGTERM');
    else child.stdin.end();
    expect((await done).status).toBe(0);
    expect(() => process.kill(-child.pid, 0)).toThrow('ESRCH');
  }
  for (let round = 0; round < 100; round += 4) await Promise.all([0, 1, 2, 3].map((offset) => cycle(round + offset)));
});
