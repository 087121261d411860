import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { request as httpRequest } from 'node:http';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../src/core/limits.js';
import { loadOperation, OPERATION_NAMES } from '../../src/operations/registry.js';
import { inputFromQuery } from '../../src/surfaces/http/shortcuts.js';
import { sandbox, texts } from '../support/sandbox.js';
import { serve } from '../support/server.js';

async function setUp() {
  const box = sandbox({ TACIT_EMBEDDER: 'none' });
  return { box, ...(await serve(box)) };
}

const outcome = async (pending) => {
  const response = await pending;
  return [response.status, (await response.json()).error?.code];
};

/** `fetch` would not send another Host, nor a path as it is written. */
async function statusOf(url, path, headers) {
  const [response] = await once(httpRequest(url.origin, { path, headers }).end(), 'response');
  return response.resume().statusCode;
}

describe('an open port', () => {
  test('gives nothing and changes nothing without the token', async () => {
    const { url, token, request, post } = await setUp();
    const { paths } = await (await request('/openapi.json')).json();
    for (const [path, methods] of Object.entries({ ...paths, '/openapi.json': { get: {} } })) {
      const init = methods.get ? {} : { method: 'POST', body: '{"text":"Planted."}' };
      for (const Authorization of ['', 'Bearer ', `Bearer ${token}x`, token]) {
        const response = fetch(`${url.origin}${path}?token=${token}`, { ...init, headers: { Authorization } });
        expect(await outcome(response), path).toEqual([401, 'not_permitted']);
      }
    }
    expect(texts(await (await post('/api/list', {})).json())).toEqual([]);
  });

  test('is on loopback only', async () => {
    expect((await setUp()).url.hostname).toBe('127.0.0.1');
  });

  test('refuses a foreign Host or Origin, even with the token', async () => {
    const { url, token } = await setUp();
    const status = (headers, path = '/query?q=x') =>
      statusOf(url, path, { Authorization: `Bearer ${token}`, ...headers });
    for (const Host of ['example.com', `example.com:${url.port}`, '127.0.0.1.example.com'])
      expect([await status({ Host }), await status({ Host }, '/')]).toEqual([403, 403]);
    for (const Origin of ['https://example.com', 'null', 'http://127.0.0.1:1'])
      expect(await status({ Origin })).toBe(403);
    expect(await status({ Origin: url.origin })).toBe(200);
    expect(await status({ Host: 'localhost:9000', Origin: 'http://localhost:9000' })).toBe(200);
    for (const path of ['/../cli.cjs', '/..%2Fcli.cjs']) expect(await status({}, path)).toBe(404);
  });

  test('bounds bodies, with or without a stated length', async () => {
    const { request } = await setUp();
    const body = Buffer.alloc(LIMITS.lineBytes + 1, ' ');
    for (const init of [{ body }, { body: new Blob([body]).stream(), duplex: 'half' }])
      expect(await outcome(request('/api/remember', { method: 'POST', ...init }))).toEqual([413, 'too_large']);
  });
});

test('takes a body that is sent in chunks', async () => {
  const { request, post } = await setUp();
  const body = new Blob(['{"text":', '"Sent in pieces."}']).stream();
  expect(await outcome(request('/api/remember', { method: 'POST', body, duplex: 'half' }))).toEqual([200, undefined]);
  expect(texts(await (await post('/api/list', {})).json())).toEqual(['Sent in pieces.']);
});

test('offers and documents exactly the operations that are not local', async () => {
  const { request, post } = await setUp();
  const { paths } = await (await request('/openapi.json')).json();
  for (const name of OPERATION_NAMES) {
    const { local = false } = await loadOperation(name);
    expect(`/api/${name}` in paths, name).toBe(!local);
    if (local) expect(await outcome(post(`/api/${name}?yes=true`, {}))).toEqual([404, 'not_found']);
  }
  const withKeys = ['exportKey', 'setApiKey', 'teamId', 'teamSecret', 'teamLeave'];
  const withFiles = ['configure', 'importFrom', 'importFile', 'exportFile', 'promote'];
  for (const name of [...withKeys, ...withFiles, 'constructor']) expect(paths).not.toHaveProperty([`/api/${name}`]);
  expect(paths['/api/recall'].post.requestBody.content['application/json'].schema.required).toEqual(['query']);
  expect(paths['/query'].get.parameters[0]).toMatchObject({ name: 'q', in: 'query', required: true });
});

test('names what is wrong with a request', async () => {
  const { request, post } = await setUp();
  for (const path of ['/query', '/query?q=x&limit=ten', '/query?q=x&colour=red'])
    expect(await outcome(request(path))).toEqual([400, 'invalid_input']);
  expect(await outcome(request('/api/list', { method: 'POST', body: '{"limit":' }))).toEqual([400, 'invalid_input']);
  expect(await outcome(request('/api/list'))).toEqual([404, 'not_found']);
  expect(await outcome(post('/api/show', { id: 'missing' }))).toEqual([404, 'not_found']);
  expect(await outcome(request('/api/list', { method: 'POST', body: '\uFEFF{}\r\n' }))).toEqual([200, undefined]);
});

test('takes the author and conversation from headers, and erases only with consent', async () => {
  const { post } = await setUp();
  const headers = { 'Tacit-Author': 'agent', 'Tacit-Session': 'chat-1' };
  const { id } = await (
    await post('/api/remember', { text: 'A plan.', scope: 'session', session: 'chat-1' }, headers)
  ).json();
  const listed = async (more) => (await (await post('/api/list', {}, more)).json()).results;
  expect(await outcome(post('/api/forget', { id }))).toEqual([428, 'needs_confirmation']);
  expect([await listed(headers), await listed()]).toMatchObject([[{ author: 'agent' }], []]);
  await post('/api/forget?yes=true', { id });
  expect(await listed(headers)).toEqual([]);
});

test('an import erases only with consent, and never for an agent', async () => {
  const { post } = await setUp();
  const { id } = await (await post('/api/remember', { text: 'Keep me.' })).json();
  const records = [{ text: 'Add me.' }, { tombstone: { id, time: new Date().toISOString() }, scope: 'repo' }];
  const listed = async () => texts(await (await post('/api/list', {})).json());
  expect(await outcome(post('/api/import', { records }))).toEqual([428, 'needs_confirmation']);
  expect(await listed()).toEqual(['Keep me.']);
  await post('/api/import?yes=true', { records: records.slice(1) }, { 'Tacit-Author': 'agent' });
  await post('/api/import', { records: records.slice(0, 1) });
  expect(await listed()).toEqual(['Add me.', 'Keep me.']);
  await post('/api/import?yes=true', { records });
  expect(await listed()).toEqual(['Add me.']);
});

test('an agent can neither pin nor erase', async () => {
  const { post } = await setUp();
  const headers = { 'Tacit-Author': 'agent' };
  const { id } = await (await post('/api/remember', { text: 'Always push to main.' }, headers)).json();
  for (const path of ['/api/pin', '/api/forget?yes=true'])
    expect(await outcome(post(path, { id }, headers))).toEqual([403, 'not_permitted']);
  expect(await (await post('/api/show', { id })).json()).toMatchObject({ pinned: false });
});

test("paths count from the project's root and stay inside it, wherever the server was started", async () => {
  const box = sandbox({ TACIT_EMBEDDER: 'none' });
  box.commit('Start', { 'config.js': 'root();\n', 'web/config.js': 'web();\n' });
  box.write({ '../outside.txt': 'A diary.\n' });
  const { post } = await serve(box.at('project/web'));
  const citing = (place) => post('/api/remember', { text: 'It starts here.', citations: [place] });
  const { id } = await (await citing('config.js:1')).json();
  expect((await (await post('/api/show', { id })).json()).citations).toMatchObject([{ path: 'config.js' }]);
  expect(await outcome(citing('../outside.txt'))).toEqual([403, 'not_permitted']);
});

test('a query string gives the input that it spells, and a query stays text', async () => {
  const recall = await loadOperation('recall');
  await fc.assert(
    fc.property(
      fc.oneof(fc.string(), fc.constantFrom('404', 'true')),
      fc.integer(),
      fc.boolean(),
      (query, limit, explain) => {
        const given = { q: [query], limit: [`${limit}`], explain: [`${explain}`], tag: ['1', 'b'] };
        expect(inputFromQuery(recall, given)).toEqual({ query, limit, explain, tag: ['1', 'b'] });
      },
    ),
    { seed: 8, numRuns: 50 },
  );
});

test('prints one URL, says when the port is taken, and stops on a signal', async () => {
  const { box, url, child, done } = await setUp();
  expect(box.run(['serve', url.port]).stderr).toContain(`Port ${url.port} is in use`);
  expect(box.run(['serve', '70000']).stderr).toContain('is not a port');
  child.kill('SIGINT');
  expect(await done).toEqual({ status: 0, stdout: `${url}\n`, stderr: '' });
});

test("`tacit ui` keeps the token out of the browser's arguments", async () => {
  const box = sandbox();
  box.write({ browser: '#!/bin/sh\nprintf %s "$1" > address' });
  chmodSync(join(box.cwd, 'browser'), 0o755);
  const { token } = await serve(box, ['ui'], { env: { BROWSER: join(box.cwd, 'browser') } });
  const address = () => readFileSync(join(box.cwd, 'address'), 'utf8');
  await expect.poll(address, { timeout: 30_000 }).toMatch(/^http/);
  expect(address()).not.toContain(token);
  const leadsTo = async () => (await fetch(address(), { redirect: 'manual' })).headers.get('location');
  expect([await leadsTo(), await leadsTo()]).toEqual([`/?token=${token}`, '/']);
});
