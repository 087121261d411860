import { describe, expect, test } from 'vitest';
import { texts } from '../support/sandbox.js';
import { commitsIn, quietSandbox, subjectsIn } from './support.js';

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

  test('also when it was forgotten in the trash', async () => {
    const box = quietSandbox();
    const memory = await box.open();
    box.commit(`Second\n\n${BODY}`);
    await memory.capture();
    const [{ id }] = await commitsIn(memory);
    await memory.clear({});
    await memory.forget({ id });
    REWRITES['an amend of its files'](box);
    await memory.capture();
    expect(await subjectsIn(memory)).toEqual([]);
  });

  test('but a message that was written anew comes in', async () => {
    const { box, memory } = await forgotten();
    box.git('commit', '--amend', '-m', 'Harmless');
    await memory.capture();
    expect(await subjectsIn(memory)).toContain('Harmless');
  });
});

describe('a commit that a script made in the same second as a forgotten one, with the same body', () => {
  async function twins() {
    const box = quietSandbox({ GIT_AUTHOR_DATE: '2026-03-01T10:00:00Z' });
    const memory = await box.open();
    const id = box.commit('Add the parser\n\nGenerated with an agent', { parser: '1' });
    box.commit('Fix the login\n\nGenerated with an agent', { login: '1' });
    await memory.capture();
    return { box, memory, id };
  }

  test('comes back from the trash', async () => {
    const { memory, id } = await twins();
    await memory.forget({ id });
    await memory.clear({});
    await memory.restore({});
    expect(await subjectsIn(memory)).toEqual(['Fix the login']);
  });

  test('comes back when both were in the trash', async () => {
    const { memory } = await twins();
    const { id } = (await commitsIn(memory)).find(({ title }) => title === 'Add the parser');
    await memory.clear({});
    await memory.forget({ id });
    await memory.restore({});
    expect(await subjectsIn(memory)).toEqual(['Fix the login']);
  });

  test('is captured after an amend', async () => {
    const { box, memory, id } = await twins();
    await memory.forget({ id });
    box.git('commit', '--amend', '-m', 'Fix the logout\n\nGenerated with an agent');
    await memory.capture();
    expect(await subjectsIn(memory)).toContain('Fix the logout');
  });
});

describe.each(['store', 'trash'])('in the %s', (place) => {
  test.each([
    [[3], ['Port is 3002']],
    [[1], ['Port is 3003']],
    [[1, 2], ['Port is 3003']],
    [[1, 2, 3], ['Port is 3000']],
  ])('forgetting the corrections %j leaves one statement in force', async (forgotten, current) => {
    const memory = await quietSandbox().open();
    const ids = [(await memory.remember({ text: 'Port is 3000' })).id];
    for (const step of [1, 2, 3]) ids.push((await memory.correct({ id: ids.at(-1), text: `Port is 300${step}` })).id);
    if (place === 'trash') await memory.clear({});
    await memory.forget({ id: forgotten.map((step) => ids[step]) });
    await memory.restore({});
    const { results } = await memory.list({ all: true });
    expect(texts({ results: results.filter(({ status }) => status !== 'superseded') })).toEqual(current);
  });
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
