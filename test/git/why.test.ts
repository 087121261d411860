import { expect, test } from 'vitest';
import { quietSandbox } from './support.js';

const source = (retries, timeout) =>
  `// Settings of the client\nconst retries = ${retries};\n\n// In seconds\nconst timeout = ${timeout};\n`;
const textsOf = (items) => items.map(({ text }) => text);

async function renamedFile(name = 'src/client.ts') {
  const box = quietSandbox();
  box.commit('Add the client', { 'old.ts': source(1, 10) });
  const memory = await box.open();
  await memory.remember({ text: 'The gateway is slow at night.', citations: ['old.ts:5'] });
  await memory.import({ records: [{ kind: 'turn', text: 'I edited the client.', files: ['old.ts'] }] });
  await memory.startTask({ title: 'Survive outages' });
  box.commit('Retry three times', { 'old.ts': source(3, 10) });
  await memory.finishTask();
  box.git('rm', '--quiet', 'old.ts');
  box.commit('Move the client', { [name]: source(3, 10) });
  box.commit('Unrelated', { other: '' });
  await memory.capture();
  return { box, memory };
}

test('a file leads to its commits, decisions and conversations across a rename', async () => {
  const { box } = await renamedFile();
  const why = box.at('project/src').tacit('why', 'client.ts');
  expect(why).toMatchObject({ path: 'src/client.ts', formerPaths: ['old.ts'] });
  expect(textsOf(why.commits)).toEqual(['Move the client', 'Retry three times', 'Add the client']);
  expect(textsOf(why.decisions)).toEqual(['The gateway is slow at night.', 'Survive outages']);
  expect(textsOf(why.conversations)).toEqual(['I edited the client.']);
});

test('a line is traced as the file is on disk', async () => {
  const name = 'src/client.ts';
  const { box, memory } = await renamedFile(name);
  box.write({ [name]: `// New\n// lines\n${source(3, 10)}` });

  const retries = await memory.why({ target: `${name}:4` });
  expect([textsOf(retries.commits), textsOf(retries.decisions)]).toEqual([
    ['Retry three times', 'Add the client'],
    ['Survive outages'],
  ]);
  expect(textsOf((await memory.why({ target: `${name}:7` })).decisions)).toEqual(['The gateway is slow at night.']);
  expect((await memory.why({ target: `${name}:1-2` })).commits).toEqual([]);
});

test('lines are traced in a file whose name git quotes', async () => {
  const name = 'é "odd"\t[1].ts';
  const { box, memory } = await renamedFile(name);
  box.commit('Retry five times', { [name]: source(5, 10) });
  const { commits } = await memory.why({ target: `${name}:2` });
  expect(textsOf(commits)).toEqual(['Retry five times', 'Retry three times', 'Add the client']);
});

test('history that was never captured is shown masked, and is not stored', async () => {
  const box = quietSandbox();
  box.commit('Connect <private>to the vault</private>', { 'src/a': '1' });
  const memory = await box.open();
  expect(textsOf((await memory.why({ target: 'src' })).commits)).toEqual(['Connect']);
  expect((await memory.list()).results).toEqual([]);
});

test.each([
  ['missing.ts', 'not_found'],
  ['../outside.txt', 'not_permitted'],
  ['a:99', 'invalid_input'],
  ['a:0', 'invalid_input'],
])('%s is refused', async (target, code) => {
  const box = quietSandbox();
  box.commit('Add', { a: '1\n' });
  await expect((await box.open()).why({ target })).rejects.toMatchObject({ code });
});

test.each(['src/client.ts#retries', 'src/client.ts#L2'])('%s is traced as its lines are', async (target) => {
  const { memory } = await renamedFile();
  expect(textsOf((await memory.why({ target })).commits)).toEqual(['Retry three times', 'Add the client']);
});

test("a task's next steps explain no code", async () => {
  const { memory } = await renamedFile();
  await memory.noteTask({ id: 'Survive outages', type: 'next', text: 'Add a regression test' });
  expect(textsOf((await memory.why({ target: 'src/client.ts' })).decisions)).not.toContain('Add a regression test');
});
