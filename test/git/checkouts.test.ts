import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { RETRY } from '../standing/support.js';
import { quietSandbox } from './support.js';

const statesOf = async (memory, id) => (await memory.show({ id })).citations.map(({ state }) => state);

async function citing(box, path) {
  const memory = await box.open();
  const { id } = await memory.remember({ text: 'Uploads get three tries', citations: [`${path}#uploadWithRetry`] });
  return { box, memory, id };
}

describe('in a submodule', () => {
  function withSubmodule() {
    const box = quietSandbox();
    box.git('config', '--global', 'protocol.file.allow', 'always');
    const library = box.repository('library');
    library.commit('Retry uploads', { 'upload.ts': RETRY });
    library.git('mv', 'upload.ts', 'retry.ts');
    library.commit('Rename');
    box.git('submodule', 'add', library.cwd, 'vendor/library');
    box.commit('Add the library');
    return citing(box, 'vendor/library/retry.ts');
  }

  test('`why` follows its own history', async () => {
    const { memory, id } = await withSubmodule();
    expect(await memory.why({ target: 'vendor/library/retry.ts:2' })).toMatchObject({
      formerPaths: ['vendor/library/upload.ts'],
      commits: [{ text: 'Retry uploads' }],
      decisions: [{ id }],
    });
    expect((await memory.why({ target: 'vendor/library' })).commits).toMatchObject([{ text: 'Add the library' }]);
  });

  test('code is not gone from a worktree that has yet to set it up', async () => {
    const { box, id } = await withSubmodule();
    box.git('worktree', 'add', '../second');
    const second = box.at('second');
    const memory = await second.open();
    expect(await memory.show({ id })).toMatchObject({ citations: [], labels: [] });
    second.git('submodule', 'update', '--init');
    expect(await statesOf(memory, id)).toEqual(['valid']);
    rmSync(join(second.cwd, 'vendor/library/retry.ts'));
    expect(await statesOf(memory, id)).toEqual(['gone']);
  });
});

test('code outside a sparse checkout is not gone, and a confirmation keeps its citation', async () => {
  const box = quietSandbox();
  box.commit('Start', { 'src/retry.ts': RETRY, 'docs/index.md': '# Docs\n' });
  const { memory, id } = await citing(box, 'src/retry.ts');
  box.git('sparse-checkout', 'set', 'docs');
  expect(await memory.verify()).toMatchObject({ attention: [] });
  await memory.feedback({ id, verdict: 'confirm' });
  box.git('sparse-checkout', 'disable');
  expect(await statesOf(memory, id)).toEqual(['valid']);
});

test('a checkout as on Windows, with CRLF and backslashes, has the same citations and history', async () => {
  const box = quietSandbox();
  box.commit('Start', { 'src/retry.ts': RETRY });
  const { id } = await citing(box, 'src/retry.ts');
  box.git('config', 'core.autocrlf', 'true');
  box.git('worktree', 'add', '../second');
  const memory = await box.at('second').open();
  for (const target of ['src\\retry.ts', 'src\\retry.ts:2', 'src\\retry.ts#uploadWithRetry']) {
    expect(await memory.why({ target })).toMatchObject({
      commits: [{ text: 'Start' }],
      decisions: [{ id, citations: [{ state: 'valid' }] }],
    });
  }
});
