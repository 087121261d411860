import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { CLI, sandbox, texts } from '../support/sandbox.js';
import { acknowledged, holdLock, seededRandom, startWriter } from '../support/writers.js';

test('8 processes racing on first use end with one key, one project and 800 memories', async () => {
  const box = sandbox();
  box.commit('Start');
  const runs = await Promise.all([...Array(8).keys()].map((writer) => startWriter(box, `writer${writer}`, 100).done));

  expect(runs.map(({ status, stderr }) => [status, stderr])).toEqual(Array(8).fill([0, '']));
  expect(box.tacit('status').stores).toMatchObject([{ memories: 800 }]);
  expect(readdirSync(join(box.env.TACIT_HOME, 'config', 'keys'))).toHaveLength(1);
  expect(box.tacit('project').projects).toHaveLength(1);
});

test('50 saves at once on one MCP connection all arrive', async () => {
  const box = sandbox();
  const client = await box.mcp();
  const notes = [...Array(50).keys()].map((number) => `Parallel note ${number}`);
  await Promise.all(notes.map((text) => client.callTool({ name: 'remember', arguments: { text } })));

  expect(texts(box.tacit('list', '--limit', '100')).sort()).toEqual(notes.sort());
});

test('a writer killed at random, 20 times, loses nothing that it acknowledged', async () => {
  const box = sandbox();
  const random = seededRandom(1);
  const ids = [];
  for (let round = 0; round < 20; round++) {
    const writer = startWriter(box, `round${round}`, 1e6);
    // Every fourth kill lands during start-up, which in the first round is the creation of the store.
    if (round % 4) await writer.started;
    await sleep(random() * (round % 4 ? 30 : 150));
    writer.child.kill('SIGKILL');
    ids.push(...acknowledged(await writer.done));
  }

  const memory = await box.open();
  expect(ids.length).toBeGreaterThan(14);
  for (const id of ids) expect((await memory.show({ id })).id).toBe(id);
  expect((await memory.doctor()).healthy).toBe(true);
});

test('a process killed while it holds the write lock blocks nobody', async () => {
  const box = sandbox();
  box.tacit('remember', 'Before the lock');
  const holder = holdLock(box);
  await holder.locked;
  const waiting = box.start([CLI, 'remember', 'While locked']);
  await sleep(200);
  holder.child.kill('SIGKILL');
  await once(holder.child, 'close');

  expect((await waiting.done).status).toBe(0);
  expect(texts(box.tacit('list'))).toEqual(['While locked', 'Before the lock']);
});
