import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { commands } from '../../src/surfaces/cli/commands/standing.js';
import { sandbox, texts } from '../support/sandbox.js';
import { gitBackend, team } from '../team/team.js';
import { cited, RETRY, standingOf } from './support.js';

const short = (id) => id.slice(0, 8);

describe('corrections', () => {
  test.each([
    ['We use JWT for authentication', 'We dropped JWT for server sessions', 'Do we use JWT?'],
    ['Port is 3000', 'Port is 8080', 'What is the port?'],
  ])('reversal: %s, then %s', async (earlier, later, query) => {
    const memory = await sandbox().open();
    const old = await memory.remember({ text: earlier });
    const saved = await memory.remember({ text: later });
    expect(saved.similar).toMatchObject([{ id: old.id }]);
    const labels = [`possibly replaced by ${short(saved.id)}`];
    expect((await memory.recall({ query })).results).toMatchObject([
      { text: later, labels: [] },
      { text: earlier, labels },
    ]);
    expect(await standingOf(memory, old.id)).toEqual({ labels, volunteered: false });
    expect(texts(await memory.history({ id: saved.id }))).toEqual([earlier, later]);
    expect(texts(await memory.review())).toEqual([earlier]);

    await memory.feedback({ id: old.id, verdict: 'confirm' });
    expect(await standingOf(memory, old.id)).toEqual({ labels: [], volunteered: true });
  });

  test('silent merging: every note is kept, and only the contradicting pair is flagged', async () => {
    const memory = await sandbox().open();
    // prettier-ignore
    const notes = [
      'Prices are stored in cents', 'The staging database resets nightly', 'Logs go to standard error',
      'Feature flags live in the admin panel', 'Emails are sent from a queue', 'Dates are shown in local time',
      'The mobile app pins its certificate', 'Search uses trigram indexes', 'Avatars are resized on upload',
      'Migrations run before each deploy', 'Webhooks carry a signature', 'Reports are cached for an hour',
      'Translations come from a spreadsheet', 'Admins need a second factor', 'Backups are tested monthly',
      'Always push after committing',
    ];
    for (const text of notes) expect((await memory.remember({ text })).similar).toEqual([]);
    expect((await memory.remember({ text: 'Never push after committing' })).similar).toMatchObject([
      { text: notes.at(-1) },
    ]);
    expect((await memory.list()).results).toHaveLength(17);
    expect(texts(await memory.review())).toEqual([notes.at(-1)]);
  });

  test('history shows the whole chain from any link, with its votes', () => {
    const box = sandbox();
    const first = box.tacit('remember', 'Builds run on Jenkins');
    box.tacit('feedback', first.id, 'confirm');
    const second = box.tacit('correct', first.id, 'Builds run on Travis');
    box.tacit('feedback', short(second.id), 'outdated', 'Builds', 'run', 'on', 'Actions');
    expect(box.run(['history', short(second.id)]).stdout).toMatch(/Jenkins\n {2}confirmed by [^]*Travis[^]*Actions\n$/);
  });

  test('two corrections of one memory conflict until one is retired', async () => {
    const memory = await sandbox().open();
    const { id } = await memory.remember({ text: 'Deploys happen on Monday' });
    const one = await memory.remember({ text: 'Releases go out midweek', replaces: id });
    const other = await memory.remember({ text: 'We ship continuously', replaces: id });
    expect((await memory.verify()).attention).toMatchObject([
      { conflictsWith: [one.id] },
      { conflictsWith: [other.id] },
    ]);
    await memory.retire({ id: one.id });
    expect((await memory.verify()).attention).toEqual([]);
    await expect(memory.feedback({ id, verdict: 'confirm' })).rejects.toMatchObject({ code: 'conflict' });
  });
});

describe('feedback', () => {
  test('confirming anchors to the code as it is now, and the earlier code still counts', async () => {
    const { box, memory, id } = await cited();
    const stateWith = async (attempts) => {
      box.write({ 'src/retry.ts': RETRY.replace('3', attempts) });
      return (await memory.show({ id })).citations[0];
    };
    expect((await stateWith('LIMIT')).state).toBe('changed');
    const { result } = await memory.feedback({ id, verdict: 'confirm' });
    expect(result).toMatchObject({
      labels: [],
      votes: { up: 1 },
      citations: [{ state: 'valid', symbol: 'uploadWithRetry' }],
    });
    expect((await stateWith('9')).diff).toMatch(/^-.*LIMIT/);
    expect((await stateWith('3')).state).toBe('valid');
  });

  test('confirming drops code that is gone, or cites other code', async () => {
    const { box, memory, id } = await cited();
    box.write({ 'src/retry.ts': '', 'policy.yaml': 'retries: 3\n' });
    expect((await standingOf(memory, id)).volunteered).toBe(false);
    expect((await memory.feedback({ id, verdict: 'confirm' })).result).toMatchObject({ citations: [], labels: [] });
    await memory.feedback({ id, verdict: 'confirm', citations: ['policy.yaml#retries'] });
    expect((await memory.citing({ path: 'policy.yaml' })).results).toMatchObject([{ id }]);
  });

  test('a correction cites the same code, and a bad one changes nothing', async () => {
    const { box, memory, id } = await cited();
    box.write({ 'src/retry.ts': RETRY.replace('3', '5') });
    const report = { id, verdict: 'outdated', correction: 'Failed uploads are retried five times' };
    await expect(memory.feedback({ ...report, citations: ['missing.ts'] })).rejects.toMatchObject({
      code: 'not_found',
    });
    expect((await memory.history({ id })).results).toMatchObject([{ events: [] }]);
    expect(await memory.feedback(report)).toMatchObject({
      result: { status: 'superseded' },
      correction: { replaces: [id], citations: [{ path: 'src/retry.ts', state: 'valid' }] },
    });
  });

  test('an agent that is asked to forget can only downvote', async () => {
    const { box, memory, id } = await cited();
    const reply = await (
      await box.mcp()
    ).callTool({ name: 'feedback', arguments: { id: short(id), verdict: 'outdated' } });
    expect(reply.content[0].text).toContain('not erased');
    expect(await standingOf(memory, id)).toMatchObject({ labels: ['reported outdated'], volunteered: false });
    expect((await memory.recall({ query: 'failed uploads' })).results).toMatchObject([{ id }]);
    expect(box.run(['retire', id]).stderr).toContain('confirmation');
  });

  test("an agent overrules neither a person's report nor a pin", async () => {
    const { box, memory, id } = await cited();
    const agent = await box.open({ author: 'agent' });
    await memory.pin({ id });
    await agent.feedback({ id, verdict: 'outdated' });
    expect((await standingOf(memory, id)).volunteered).toBe(true);
    await memory.feedback({ id, verdict: 'outdated' });
    await agent.feedback({ id, verdict: 'confirm' });
    expect((await standingOf(memory, id)).volunteered).toBe(false);
    await memory.feedback({ id, verdict: 'confirm' });
    expect((await standingOf(memory, id)).volunteered).toBe(true);
  });

  test("an agent's claim without a citation is unverified until a person confirms it", async () => {
    const { box, memory } = await cited();
    const agent = await box.open({ author: 'agent' });
    const backed = await agent.remember({ text: 'uploadWithRetry swallows errors' });
    const { id } = await agent.remember({ text: 'The staging database can be dropped' });
    expect((await memory.show({ id: backed.id })).labels).toEqual([]);
    expect((await agent.feedback({ id, verdict: 'confirm' })).result.labels).toEqual(['unverified']);
    expect((await memory.feedback({ id, verdict: 'confirm' })).result.labels).toEqual([]);
  });

  test('review walks through the queue', async () => {
    const box = sandbox();
    const names = ['skipped', 'retired', 'corrected', 'confirmed'];
    const settings = (value) => Object.fromEntries(names.map((name) => [`${name}.yaml`, `${name}: ${value}\n`]));
    box.commit('Add', settings(1));
    const memory = await box.open();
    for (const text of names) await memory.remember({ text, citations: [`${text}.yaml:1`] });
    box.write(settings(2));

    const answers = ['what?', 'c', 'e', 'It is two', 'r', 's'];
    const shown = [];
    const terminal = {
      ...{ canAsk: true, flags: {}, ask: async () => answers.shift() },
      show: (_, text) => shown.push(text((_, plain) => plain)),
      note: (text) => shown.push(text),
    };
    await commands.review.run({ options: {}, terminal, call: (name, input) => memory[name](input) });
    expect(shown[0]).toMatch(/1 of 4[^]*-confirmed: 1\n +\+confirmed: 2/);
    expect(shown.at(-1)).toBe('Settled 3 of 4.');

    const { results } = await memory.list({ all: true });
    expect(results.map(({ text, labels }) => [text, labels[0]?.split(' by ')[0]])).toEqual([
      ['It is two', undefined],
      ['confirmed', undefined],
      ['corrected', 'replaced'],
      ['retired', 'retired'],
      ['skipped', 'cited code changed'],
    ]);
  });
});

describe('expiry', () => {
  const TEXT = 'The nightly export runs on the second worker';
  const inDays = (days) => new Date(Date.now() + days * 86_400_000);
  const travel = (days) => {
    vi.useFakeTimers({ toFake: ['Date'], now: inDays(days) });
    onTestFinished(() => void vi.useRealTimers());
  };

  test("an agent's unused fact is no longer volunteered, and stays searchable", async () => {
    const agent = await sandbox().open({ author: 'agent' });
    const { id } = await agent.remember({ text: TEXT });
    expect((await standingOf(agent, id, inDays(27).toISOString())).volunteered).toBe(true);
    const now = inDays(29).toISOString();
    expect((await standingOf(agent, id, now)).volunteered).toBe(false);
    expect((await agent.recall({ query: TEXT, now })).results).toMatchObject([
      { id, labels: ['unverified', 'expired'] },
    ]);
    expect(texts(await agent.review({ now }))).toEqual([]);
    expect(texts(await agent.review({ now, expired: true }))).toEqual([TEXT]);
  });

  test.each([
    ['recalling', (memory) => memory.recall({ query: TEXT })],
    ['volunteering', (memory) => memory.context({ query: TEXT })],
    ['confirming', (memory, id) => memory.feedback({ id, verdict: 'confirm' })],
  ])('%s it starts the count again', async (_, use) => {
    const agent = await sandbox().open({ author: 'agent' });
    const { id } = await agent.remember({ text: TEXT });
    travel(20);
    await use(agent, id);
    travel(20);
    expect((await agent.show({ id })).labels).not.toContain('expired');
    travel(9);
    expect((await agent.show({ id })).labels).toContain('expired');
  });

  test('only facts from agents and distillation expire, counted from when they were stored', async () => {
    const box = sandbox();
    const memory = await box.open();
    const records = Object.entries({
      agent: { author: 'agent', time: '2020-01-01' },
      distilled: { author: 'auto' },
      person: { author: 'user' },
      import: {},
      commit: { author: 'auto', kind: 'commit' },
      turn: { author: 'auto', kind: 'turn' },
      record: { author: 'agent', kind: 'decision', status: 'record' },
      pinned: { author: 'agent' },
    }).map(([ref, record]) => ({ ref, text: ref, ...record }));
    await memory.import({ records });
    await memory.pin({ id: 'pinned' });
    const expired = async (from) =>
      (await from.list()).results.filter(({ labels }) => labels.includes('expired')).map(({ ref }) => ref);
    expect(await expired(memory)).toEqual([]);
    travel(29);
    expect((await expired(memory)).sort()).toEqual(['agent', 'distilled']);
    for (const days of ['60', '0'])
      expect(await expired(await box.open({ env: { TACIT_EXPIRY_DAYS: days } }))).toEqual([]);
  });
});

test('a memory whose place can no longer be cited can still be confirmed or corrected', async () => {
  const { box, memory, id } = await cited();
  await memory.import({ records: [{ ref: 'old', text: 'From a longer file', citations: ['src/retry.ts:80-90'] }] });
  expect((await memory.feedback({ id: 'old', verdict: 'confirm' })).result).toMatchObject({ citations: [] });
  box.write({ 'src/retry.ts': Buffer.from(RETRY, 'utf16le') });
  const { correction } = await memory.feedback({ id, verdict: 'outdated', correction: 'Uploads fail at once' });
  expect(correction).toMatchObject({ text: 'Uploads fail at once', citations: [] });
});

test("an agent's `share` only proposes, and casts no vote", async () => {
  const [admin] = await team(gitBackend(), 'Admin');
  const id = await admin.save('Releases are cut on Tuesdays');
  const client = await admin.mcp();
  const share = async () =>
    (await client.callTool({ name: 'feedback', arguments: { id: short(id), verdict: 'share' } })).content[0].text;

  expect(await share()).toContain(`stays private until the user runs \`tacit share ${short(id)}\``);
  expect((await admin.call('shareProposals')).results).toMatchObject([{ id, votes: { up: 0, down: 0 } }]);
  expect(await admin.call('share', { id })).toMatchObject({ shared: [id], alreadyShared: [] });
  expect(await share()).toContain('shared already');
});

test('without a team, `share` is an error', async () => {
  const { box, id } = await cited();
  const reply = await (await box.mcp()).callTool({ name: 'feedback', arguments: { id, verdict: 'share' } });
  expect(reply).toMatchObject({ isError: true, content: [{ text: expect.stringContaining('team') }] });
});

test('a correction keeps the symbol that was cited, unless that has come to name two things', async () => {
  const { box, memory, id } = await cited();
  box.write({ 'src/retry.ts': `// Moved down\n${RETRY.replace('< 3', '< 5')}` });
  const corrected = await memory.correct({ id, text: 'Failed uploads are retried five times' });
  const place = { state: 'valid', start: 2, end: 6 };
  expect((await memory.show({ id: corrected.id })).citations).toMatchObject([{ ...place, symbol: 'uploadWithRetry' }]);

  box.write({
    'src/retry.ts': `// Moved down\n${RETRY.replace('< 3', '< 5')}start();\nfunction uploadWithRetry() {}\n`,
  });
  const again = await memory.correct({ id: corrected.id, text: 'Uploads get five tries' });
  expect((await memory.show({ id: again.id })).citations).toMatchObject([place]);
});
