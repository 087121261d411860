import { describe, expect, test } from 'vitest';
import { texts } from '../support/sandbox.js';
import { quietSandbox, subjectsIn } from './support.js';

describe('a forgotten commit stays forgotten', () => {
  const BODY = 'The customer is named here.';
  const REWRITES = {
    'an amend of its files': (box) => [
      box.write({ more: '1' }),
      box.git('add', '.'),
      box.git('commit', '--amend', '--no-edit'),
    ],
    'an amend of its subject': (box) => box.git('commit', '--amend', '-m', `Reworded\n\n${BODY}`),
    'an amend of its body': (box) => box.git('commit', '--amend', '-m', `Second\n\n${BODY} Twice.`),
    'a rebase': (box) => box.git('rebase', 'main'),
    'a cherry-pick': (box) => [box.git('checkout', 'main'), box.git('cherry-pick', '-x', 'feature')],
  };

  async function forgotten() {
    const box = quietSandbox();
    box.commit('Base', { base: '1' });
    box.commit('Meanwhile', { other: '1' });
    const memory = await box.open();
    await memory.capture();
    box.git('checkout', '-b', 'feature', 'HEAD~');
    const id = box.commit(`Second\n\n${BODY}`, { second: '1' });
    await memory.capture();
    await memory.forget({ id });
    return { box, memory };
  }

  test.each(Object.keys(REWRITES))('after %s', async (name) => {
    const { box, memory } = await forgotten();
    REWRITES[name](box);
    box.commit('Later', { second: '2' });
    await memory.capture();
    expect((await subjectsIn(memory)).sort()).toEqual(['Base', 'Later', 'Meanwhile']);
  });

  test('but a message that was written anew comes in', async () => {
    const { box, memory } = await forgotten();
    box.git('commit', '--amend', '-m', 'Harmless');
    await memory.capture();
    expect(await subjectsIn(memory)).toContain('Harmless');
  });
});

test.each([
  [[3], ['Port is 3002']],
  [[1], ['Port is 3003']],
  [[1, 2], ['Port is 3003']],
  [[1, 2, 3], ['Port is 3000']],
])('forgetting the corrections %j leaves one statement in force', async (forgotten, current) => {
  const memory = await quietSandbox().open();
  const ids = [(await memory.remember({ text: 'Port is 3000' })).id];
  for (const step of [1, 2, 3]) ids.push((await memory.correct({ id: ids.at(-1), text: `Port is 300${step}` })).id);
  await memory.forget({ id: forgotten.map((step) => ids[step]) });
  const { results } = await memory.list({ all: true });
  expect(texts({ results: results.filter(({ status }) => status !== 'superseded') })).toEqual(current);
});

test.each([{ title: 'Makefiles' }, { tags: ['make'] }, { files: ['Makefile'] }, { details: { source: 'wiki' } }])(
  'an import of the same text keeps %j, once',
  async (more) => {
    const memory = await quietSandbox().open();
    const first = { text: 'Use tabs.', title: 'Go' };
    const records = [first, { ...first, ...more }, { text: first.text }];
    expect(await memory.import({ records })).toMatchObject({ imported: 2, skipped: 1 });
    expect(await memory.import({ records })).toMatchObject({ imported: 0, skipped: 3 });
    expect((await memory.list({ all: true })).results).toContainEqual(expect.objectContaining(more));
  },
);
