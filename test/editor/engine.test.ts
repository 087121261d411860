import { fork } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Channel } from '../../src/surfaces/editor/channel.js';
import { sandbox, texts } from '../support/sandbox.js';

function engineIn(box) {
  const child = fork(resolve('dist/editor.cjs'), { env: box.env, execArgv: [] });
  onTestFinished(() => void child.kill('SIGKILL'));
  const channel = new Channel((message) => child.send(message), {});
  child.on('message', (message) => channel.receive(message));
  return { child, call: (name, input = {}) => channel.ask('run', { folder: box.cwd, name, input }) };
}

test('the version changes with a write from any process, and not with what the views read', async () => {
  const box = sandbox({ TACIT_EMBEDDER: 'none' });
  box.commit('Add limits', { 'limits.ts': 'export const retries = 3;\n' });
  box.tacit('remember', 'Three retries are enough.', '--cite', 'limits.ts:1');
  box.commit('Raise limits', { 'limits.ts': 'export const retries = 5;\n' });
  const { call } = engineIn(box);
  const look = async () => {
    for (const name of ['list', 'review', 'proposals', 'shareProposals', 'listTasks']) await call(name);
    await call('citing', { path: 'limits.ts' });
    return (await call('pulse')).version;
  };
  const settled = await look();
  expect(await look()).toBe(settled);
  const { id } = box.tacit('remember', 'Timeouts are ten seconds.');
  const versions = [settled, await look()];
  for (const command of [
    ['pin', id],
    ['unpin', id],
    ['task', 'start', 'Tune limits'],
    ['forget', id, '--yes'],
    ['clear', '--yes'],
    ['restore'],
  ]) {
    box.tacit(...command);
    versions.push(await look());
  }
  expect(new Set(versions).size).toBe(8);
});

test('a failure keeps its code and hint', async () => {
  const failure = engineIn(sandbox()).call('show', { id: 'missing1' });
  await expect(failure).rejects.toMatchObject({ code: 'not_found', hint: expect.stringContaining('recall') });
});

test('when the editor closes, a save under way is finished and the process ends', async () => {
  const box = sandbox({ TACIT_EMBEDDER: 'none' });
  const { child, call } = engineIn(box);
  await call('pulse');
  void call('remember', { text: 'Saved at the last moment.' });
  child.disconnect();
  expect(await once(child, 'exit')).toEqual([0, null]);
  expect(texts(box.tacit('list'))).toEqual(['Saved at the last moment.']);
});
