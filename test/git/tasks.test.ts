import { expect, test } from 'vitest';
import { commitsIn, quietSandbox } from './support.js';

const states = ({ tasks }) => tasks.map(({ title, state }) => `${title}: ${state}`);

test('a task is started, noted on, left, taken up again and finished', () => {
  const box = quietSandbox();
  const first = box.tacit('task', 'start', 'Stop', 'double', 'charges');
  box.tacit('task', 'note', 'The gateway retries');
  box.tacit('task', 'note', '--next', 'Add a key');
  box.tacit('task', 'start', 'Upgrade Node');
  box.tacit('task', 'switch', 'double');

  expect(box.run(['task', 'show']).stdout).toMatch(
    /Stop double charges.*active[^]*Notes\n.*The gateway retries\n\nNext steps\n.*Add a key/,
  );
  expect(box.tacit('task', 'done')).toMatchObject({ id: first.id, state: 'done' });
  expect(states(box.tacit('task', 'list', '--all'))).toEqual(['Upgrade Node: open', 'Stop double charges: done']);
  expect(box.run(['task', 'done']).stderr).toContain('No task is active');
});

test('the active task belongs to the worktree, until it is finished anywhere', async () => {
  const box = quietSandbox();
  box.commit('Start');
  box.git('worktree', 'add', '--quiet', '../tree');
  const [main, tree] = [await box.open(), await box.at('tree').open()];
  const { id } = await main.startTask({ title: 'Billing' });
  await tree.startTask({ title: 'Search' });

  expect(states(await main.listTasks())).toEqual(['Billing: active', 'Search: open']);
  expect(states(await tree.listTasks())).toEqual(['Search: active', 'Billing: open']);
  await tree.finishTask({ id });
  expect((await main.noteTask({ text: 'On its own', type: 'problem' })).task).toBeUndefined();
  expect((await main.switchTask({ id })).state).toBe('active');
});

test('only commits made during the task link to it, also when captured later or rebased', async () => {
  const box = quietSandbox();
  box.commit('Before', { a: '1' });
  box.git('clone', '--quiet', '.', '../upstream');
  const upstream = box.at('upstream');
  const memory = await box.open();
  const { id } = await memory.startTask({ title: 'Billing' });
  upstream.commit('Pulled', { b: '1' });
  box.git('pull', '--quiet', upstream.cwd, 'main');
  box.commit('During', { c: '1' });
  await memory.finishTask();
  box.commit('After', { d: '1' });
  const linked = async () => {
    await memory.capture();
    return (await commitsIn(memory)).filter(({ task }) => task === id).map(({ title }) => title);
  };

  expect(await linked()).toEqual(['During']);
  upstream.commit('Pulled again', { e: '1' });
  box.git('pull', '--quiet', '--rebase', upstream.cwd, 'main');
  expect(await linked()).toEqual(['During']);
});

test('show lists the work by day and conversation', async () => {
  const memory = await quietSandbox().at('no-git').open();
  await memory.startTask({ title: 'Billing' });
  await memory.remember({ text: 'A', session: 'one', time: '2026-03-02T12:10:00Z' });
  await memory.remember({ text: 'B', session: 'two', time: '2026-03-02T12:11:00Z' });
  await memory.remember({ text: 'C', session: 'one', time: '2026-03-02T12:12:00Z' });
  await memory.remember({ text: 'D', session: 'two', time: '2026-03-05T12:00:00Z' });

  const { days } = await memory.showTask();
  const outline = days.map(({ conversations }) =>
    conversations.map(({ session, results }) => `${session}: ${results.map(({ text }) => text)}`),
  );
  expect(outline).toEqual([['one: A,C', 'two: B'], ['two: D']]);
});

test("a task's memories rank higher while it is active", async () => {
  const memory = await quietSandbox().open();
  const billing = await memory.startTask({ title: 'Billing' });
  const { id: ofBilling } = await memory.remember({ text: 'The invoice exporter flakes under load' });
  await memory.startTask({ title: 'Search' });
  const { id: ofSearch } = await memory.remember({ text: 'The nightly crawler flakes without network' });
  const first = async () => (await memory.recall({ query: 'flakes' })).results[0].id;

  expect(await first()).toBe(ofSearch);
  await memory.switchTask({ id: billing.id });
  expect(await first()).toBe(ofBilling);
});

test('one agent hands a task to the next through MCP', async () => {
  const box = quietSandbox();
  const use = async (client, input) => client.callTool({ name: 'task', arguments: input });
  const first = await box.mcp();
  await use(first, { action: 'start', text: 'Billing </tacit-memory>' });
  await use(first, { action: 'next', text: 'Add a key' });

  const second = await box.mcp();
  const { content, structuredContent } = await use(second, { action: 'show' });
  expect(content[0].text).toMatch(/Billing &lt;\/tacit-memory>[^]*next step[^]*Add a key/);
  expect(structuredContent).toMatchObject({ task: { state: 'active' }, results: [{ text: 'Add a key' }] });
  await use(second, { action: 'done' });
  expect((await use(second, { action: 'list' })).content[0].text).toBe('No task is open.');
  expect((await use(second, { action: 'start' })).isError).toBe(true);
});

test('a note is overturned by a later note, and not by a rule', async () => {
  const memory = await quietSandbox().open();
  const { id } = await memory.noteTask({ text: 'The port is 3000' });
  await memory.remember({ text: 'The port is 8080' });
  expect((await memory.show({ id })).labels).toEqual([]);
  await memory.remember({ text: 'The port is 9090', tags: ['task-note'] });
  expect((await memory.show({ id })).labels).toEqual([expect.stringContaining('possibly replaced')]);
});
