import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { relationOf, statementOf } from '../../src/core/search/statement.js';
import { daysAgo, storeWith, turn } from './support.js';

describe('a later statement on a subject', () => {
  test.each([
    ['We use JWT for authentication', 'We dropped JWT for server sessions', 'Do we use JWT?'],
    ['We use JWT for authentication', 'We dropped JWT for server sessions', 'What do we use for authentication?'],
    ['Port is 3000', 'Port is 8080', 'Which port?'],
    ['Use tabs for indentation', 'Use spaces for indentation', 'tabs'],
  ])('"%s", then "%s": %s', async (older, newer, query) => {
    const { recall, offered } = await storeWith([older, newer]);
    const [first, second] = (await recall(query)).results;
    expect([first.text, second.text]).toEqual([newer, older]);
    expect([first.possiblyReplacedBy, second.possiblyReplacedBy]).toEqual([undefined, first.id]);
    expect(await offered(query)).toEqual([newer]);
  });

  test('leads among turns that each state what was asked', async () => {
    const rule = (prefix, days) =>
      turn(`s${days}`, 'user', `Start branch names with ${prefix}.`, { time: daysAgo(days) });
    const latest = turn(
      's1',
      'user',
      'Thanks for the review, it helped a lot. From here on, start all branch names with wip/ and keep them short.',
      { time: daysAgo(400) },
    );
    const question = turn('s0', 'user', 'Should I start branch names with a ticket?', { time: daysAgo(399) });
    const { ask } = await storeWith([rule('feat/', 600), latest, rule('dev/', 500), question]);
    expect((await ask('what do we start branch names with'))[0]).toBe(latest.text);
  });

  test('does not push aside the value that was asked about', async () => {
    const { ask } = await storeWith(['The wheels are built on Python 3.9', 'The wheels are built on Python 3.10']);
    expect((await ask('wheels for Python 3.9'))[0]).toContain('3.9');
  });

  test.each([
    ['always push', 'never push', 'conflict'],
    ['The request timeout is 30s', 'The request timeout is 60s', 'conflict'],
    ['The package manager is npm', 'The package manager is pnpm', 'conflict'],
    ['We chose MongoDB for the catalogue', 'We switched from MongoDB to PostgreSQL', 'conflict'],
    ['Tests run with Jest', 'We no longer use Jest', 'conflict'],
    ['Use pnpm, not npm.', 'Use pnpm instead of npm', 'duplicate'],
    ['Run the linter before committing', 'Always run the linter before you commit.', 'duplicate'],
    ['Staging port is 3000', 'Production port is 8080', undefined],
    ['The staging database runs on AWS in Ireland', 'The production database runs on AWS in Ireland', undefined],
    ['Run migrations before deploying', 'Run migrations after deploying', undefined],
    ['Use Redis for caching', 'Use Redis for queues', undefined],
    ['The API is slow', 'The API is versioned', undefined],
    ['Ticket 123 is about login', 'Ticket 124 is about login', undefined],
    ['OC-123 is blocked by infra', 'OC-124 is blocked by infra', undefined],
    ['Events are signed', 'The webhook dropped events under load', undefined],
    ['Releases are published with npm from the release branch', 'Use pnpm instead of npm', undefined],
  ])('"%s" and "%s": %s', (older, newer, relation) => {
    expect(relationOf(statementOf(older), statementOf(newer))).toBe(relation);
  });

  test('no text contradicts itself', async () => {
    const words = fc.constantFrom(
      ...'we use dropped not never for is port JWT 3000 8080 from switched , . instead of'.split(' '),
    );
    await fc.assert(
      fc.property(fc.array(words), (parts) => {
        expect(relationOf(statementOf(parts.join(' ')), statementOf(parts.join(' ')))).not.toBe('conflict');
      }),
      { seed: 4, numRuns: 500 },
    );
  });
});

test('a replaced memory leads to the end of its chain, and comes last itself', async () => {
  const { recall, offered } = await storeWith([
    { ref: 'a', text: 'Reports are rendered by wkhtmltopdf.' },
    { ref: 'b', text: 'Puppeteer prints them.', replaces: ['a'] },
    { ref: 'c', text: 'Typst makes every PDF.', replaces: ['b'] },
    { ref: 'd', text: 'Reports are rendered at night.' },
  ]);
  const { results } = await recall('are reports rendered by wkhtmltopdf?');
  expect(results.map(({ ref }) => ref)).toEqual(['c', 'd', 'a']);
  expect(await offered('wkhtmltopdf')).toEqual(['Typst makes every PDF.']);
});

test('replacements that loop still give an answer', async () => {
  const { ask } = await storeWith([
    { ref: 'a', text: 'Loop one', replaces: ['b'] },
    { ref: 'b', text: 'Loop two', replaces: ['a'] },
  ]);
  expect(await ask('loop')).toEqual(['Loop two', 'Loop one']);
});

test('age orders equal matches and never buries the answer', async () => {
  const answer = { text: 'Sessions expire after an hour because of the audit.', time: daysAgo(3000) };
  const { ask } = await storeWith([
    answer,
    { text: 'The sessions table has an index.', time: daysAgo(0) },
    { text: 'Lint stage: eslint', time: daysAgo(2) },
    { text: 'Lint rules: strict', time: daysAgo(300) },
  ]);
  expect((await ask('why do sessions expire?'))[0]).toBe(answer.text);
  expect((await ask('lint'))[0]).toBe('Lint stage: eslint');
});

test('the active task and votes order equal matches', async () => {
  const { memory } = await storeWith([]);
  const order = async () => (await memory.recall({ query: 'exporter' })).results.map(({ id }) => id);
  await memory.startTask({ title: 'Speed' });
  const inTask = await memory.remember({ text: 'exporter alpha' });
  const [voted, plain] = ['exporter gamma', 'exporter delta'];
  await memory.import({ records: [{ text: voted }, { text: plain }] });
  const [, second, third] = await order();

  await memory.feedback({ id: second, verdict: 'outdated' });
  expect(await order()).toEqual([inTask.id, third, second]);
});

test('a date in the query picks the memory from that time', async () => {
  const outage = (text, days) => ({ text, time: daysAgo(days) });
  const { ask } = await storeWith([outage('Outage: disk', 95), outage('Outage: DNS', 8), outage('Outage: quota', 1)]);
  expect((await ask('the outage in March'))[0]).toBe('Outage: disk');
  expect((await ask('the outage last week'))[0]).toBe('Outage: DNS');
  expect(await ask('what happened yesterday?')).toEqual(['Outage: quota']);
});

test('a speaker in the query picks what they said', async () => {
  const { ask } = await storeWith([
    turn('a', 'user', 'Caching could live in the gateway.'),
    turn('b', 'assistant', 'Caching could live in the client.'),
    turn('c', 'Reviewer', 'Caching could live in the browser.'),
  ]);
  expect((await ask('what did I say about caching?'))[0]).toContain('gateway');
  expect((await ask('what did you suggest about caching?'))[0]).toContain('client');
  expect((await ask('what does Reviewer think of caching?'))[0]).toContain('browser');
});

test('a turn is found by the question before it, and not across conversations', async () => {
  const { ask } = await storeWith([
    turn('a', 'user', 'Which broker should carry the billing events?'),
    turn('b', 'assistant', 'Done, as you wished.'),
    turn('a', 'assistant', 'NATS, since it is already deployed.'),
  ]);
  const found = await ask('broker for billing events');
  expect(found).toContain('NATS, since it is already deployed.');
  expect(found).not.toContain('Done, as you wished.');
});

test('nothing is known about what the store does not hold', async () => {
  const { ask, offered, box } = await storeWith([]);
  for (const query of ['How do we run Kubernetes?', 'what is the best way to do this', '', '???']) {
    expect(await ask(query)).toEqual([]);
    expect(await offered(query || ' x')).toEqual([]);
  }
  expect(box.run(['recall', 'Kubernetes']).stdout).toBe('Nothing is known about that.\n');
});

test('volunteering takes more than answering does', async () => {
  const { ask, offered } = await storeWith([]);
  expect(await ask('are image thumbnails cached anywhere')).toEqual([]);
  expect(await ask('resize uploads')).toHaveLength(1);
  expect(await offered('resize and crop uploads in the gallery')).toEqual([]);
  expect(await offered('add presigned URLs for video uploads')).toHaveLength(1);
});

test('a commit is not volunteered for sharing common words with a prompt', async () => {
  const subjects = ['Refactor module', 'Document function', 'Rename variable'];
  const history = Array.from({ length: 90 }, (_, n) => `${subjects[n % 3]} part${n}`);
  const commits = [...history, 'Refactor function', 'Escape semicolons in cookie values'];
  const { offered } = await storeWith(commits.map((text) => ({ kind: 'commit', ref: text, text })));
  expect(await offered('refactor this function')).toEqual([]);
  expect(await offered('a cookie with a semicolon is not escaped')).toEqual([commits.at(-1)]);
});

test('one rule in 50 wordings takes one place, and leaves room for others', async () => {
  const openings = [
    'Always',
    'Please',
    'Remember to',
    'You must',
    'We',
    'Be sure to',
    'Make sure you',
    'You should',
    'Just',
    'Team rule:',
  ];
  const rules = [
    'run the linter before committing',
    'run the linter before you commit',
    'run the linter before each commit',
    'before a commit, run the linter',
    'run the linter prior to committing',
  ];
  const other = 'The linter cache lives in node_modules, so clear it before a commit that changes its plugins.';
  const { recall, offered } = await storeWith([
    other,
    ...openings.flatMap((opening) => rules.map((rule) => `${opening} ${rule}.`)),
  ]);
  const injected = await offered('run the linter before commit');
  expect(injected.filter((text) => text !== other)).toHaveLength(1);
  const { results } = await recall('run the linter before commit', { limit: 5 });
  expect(results.map(({ text }) => text)).toContain(other);
  expect(results[0].copies.length).toBeGreaterThan(20);
});

test('notes that differ in one telling word or number are not copies', async () => {
  const notes = ['The staging database runs on AWS in Ireland', 'The production database runs on AWS in Ireland'];
  const { ask, offered } = await storeWith(notes);
  expect((await ask('database in Ireland')).toSorted()).toEqual(notes.toSorted());
  expect((await offered('database in Ireland')).toSorted()).toEqual(notes.toSorted());
});

test.each([
  ['migrations', 'Run migrations before deploying the app', 'Run migrations after deploying the app'],
  ['blocked by infra', 'OC-41252 is blocked by infra', 'OC-41253 is blocked by infra'],
  ['adopt', { title: 'Adopt Kafka', text: 'Accepted.' }, { title: 'Adopt Redis', text: 'It was accepted.' }],
  ['edit by hand', { text: 'Do not edit by hand', files: ['a.ts'] }, { text: 'Never edit by hand', files: ['b.ts'] }],
])('notes on different things are not copies: %s', async (query, ...notes) => {
  const { ask, offered } = await storeWith(notes);
  expect(await ask(query)).toHaveLength(2);
  expect(await offered(query)).toHaveLength(2);
});

test('a time that a prompt names in passing brings up nothing', async () => {
  const note = { text: 'The queue drains at noon', time: daysAgo(0) };
  const { ask, offered } = await storeWith([note]);
  for (const prompt of ['fix this today', 'thanks, that is good for today', 'Can you check it today?'])
    expect(await offered(prompt)).toEqual([]);
  expect(await offered('What happened today?')).toEqual([note.text]);
  expect(await ask('changes today')).toEqual([note.text]);
});

test('an explanation adds up to the score', async () => {
  const { recall, box } = await storeWith([]);
  const [{ score, explanation }] = (await recall('integer cents', { explain: true })).results;
  expect(Object.values(explanation.signals).reduce((sum, part) => sum + part)).toBeCloseTo(score, 1);
  expect(box.run(['recall', 'integer cents', '--explain']).stdout).toMatch(/score [\d.]+: keywords [\d.]+, spelling/);
});
