import { expect, test } from 'vitest';
import { asksAboutThePast, isSmallTalk } from '../../src/core/chats/small-talk.js';
import { estimateTokens } from '../../src/core/render/text.js';
import { loopback, wordVector } from '../models/loopback.js';
import { chatting } from './chatting.js';

const cardsIn = ({ text }) => text.match(/<memory /g)?.length ?? 0;

const embedderOfWords = () =>
  loopback(({ body }) => ({
    body: { data: [body.input].flat().map((text, index) => ({ index, embedding: wordVector(text) })) },
  }));

const SETTLED_PIECE_BY_PIECE = [
  'Webhook deliveries are lost when an endpoint is down.',
  'We could add manual replay, or back off between attempts.',
  'Back off, starting at 30 seconds.',
  'Done. How many webhook attempts?',
  'Unrelated, but how do I squash commits?',
  'Use an interactive rebase for that.',
  '8 attempts, and never retry a 404.',
  'Done.',
];
const REPORT = 'Webhook deliveries to an endpoint are lost';

test.each(['thanks!', 'Run the tests', 'ok, go ahead', '/compact', '👍', ''])('%j is small talk', (prompt) =>
  expect(isSmallTalk(prompt)).toBe(true),
);

test.each(['run the migration tests', '缓存', 'what did we decide?'])('%j is no small talk', (prompt) =>
  expect(isSmallTalk(prompt)).toBe(false),
);

test('small talk gets nothing, even when a memory has its very words', async () => {
  const { chat, ask } = await chatting();
  await ask('remember', { text: 'Run the tests with make check.' });
  expect(await chat('a').prompt('run the tests')).toEqual({ text: '' });
});

test('a memory is given once in a conversation, again after compaction, and is put on record', async () => {
  const { chat, ask, run } = await chatting();
  // In the user's scope, since a recent note of the project would come with the packet.
  const { id } = await ask('remember', { text: 'Prices are stored in cents.', scope: 'user' });
  const [monday, question] = [chat('monday'), 'How are prices stored?'];
  const raced = await Promise.all([monday.prompt(question), monday.prompt(question)]);
  expect(raced.map(cardsIn).sort()).toEqual([0, 1]);
  expect(raced.find(cardsIn)).toEqual({
    text: expect.stringContaining(`<memory id="${id.slice(0, 8)}" kind="context" age="just now" source="user">`),
    notice: 'Tacit recalled 1 memory: "Prices are stored in cents."',
  });
  expect(cardsIn(await monday.prompt(question))).toBe(0);
  expect((await ask('injections', { empty: true, limit: 1 })).injections).toMatchObject([{ results: [] }]);
  expect((await ask('injections')).injections).toMatchObject([
    { session: 'monday', event: 'prompt', results: [{ id }] },
  ]);
  expect(run(['recalled']).stdout).toMatch(/claude, at prompt[^]*stored in cents/);
  expect(cardsIn(await chat('friday').prompt(question))).toBe(1);
  await monday.start('compact');
  expect(cardsIn(await monday.prompt(question))).toBe(1);
});

test('at most 3 memories and 800 tokens, and asking again does not bring the next best', async () => {
  const { chat, ask } = await chatting();
  for (const [at, part] of ['parser', 'uploader', 'mailer', 'scheduler', 'exporter'].entries())
    await ask('remember', {
      text: `Kafka consumer lag in the ${part}. ${`Detail ${at} on ${part} lag. `.repeat(300)}`,
    });
  const monday = chat('monday');
  const injection = await monday.prompt('Kafka consumer lag');
  expect(cardsIn(injection)).toBe(3);
  expect(estimateTokens(injection.text)).toBeLessThanOrEqual(800);
  expect(cardsIn(await monday.prompt('Kafka consumer lag'))).toBe(0);
});

test('a cue or more eagerness lowers the threshold, and `off` silences', async () => {
  const { chat, ask, set } = await chatting();
  await ask('remember', { text: 'Sessions live in Redis because revocation has to be immediate.' });
  const prompts = Array.from(
    { length: 12 },
    (_, count) => `Redis sessions ${'abcdefghijkl'.slice(0, count).replace(/./g, 'zz$&q ')}`,
  );
  let chats = 0;
  const answered = async (lead = '') =>
    (await Promise.all(prompts.map((prompt) => chat(`chat ${chats++}`).prompt(lead + prompt)))).filter(cardsIn).length;
  const normal = await answered();
  expect(asksAboutThePast('Why did we ')).toBe(true);
  expect(await answered('Why did we ')).toBeGreaterThan(await answered('Why did they '));
  await set('eagerness', 'high');
  expect(await answered()).toBeGreaterThan(normal);
  await set('eagerness', 'off');
  expect(await answered()).toBe(0);
});

test('a conversation gives all that it settled, without rejected options or asides, and only once', async () => {
  const { chat } = await chatting();
  const monday = chat('monday');
  await monday.say(...SETTLED_PIECE_BY_PIECE);
  expect((await monday.prompt(REPORT)).text).toBe('');
  const friday = chat('friday');
  const { text, notice } = await friday.prompt(REPORT);
  expect(text).toMatch(/30 seconds[^]*8 attempts, and never retry a 404/);
  expect(text).not.toMatch(/manual replay|rebase|squash/);
  expect(notice).toContain('Webhook deliveries are lost');
  expect((await friday.prompt('How many webhook attempts?')).text).toBe('');
});

test.each(['none', 'openai'])('a later amendment comes with it, with the embedder %s', async (embedder) => {
  const { url } = await embedderOfWords();
  const { chat, ask } = await chatting({ TACIT_EMBEDDER: embedder, TACIT_EMBEDDER_URL: url });
  await chat('monday').say(...SETTLED_PIECE_BY_PIECE);
  await chat('tuesday').say('The footer link is broken.', 'It pointed to the old blog.', 'Send it to 2 pages instead.');
  await chat('wednesday').say('8 attempts, starting at 30 seconds, is too few.', 'How many?', 'Make it 12 attempts.');
  await ask('index');
  const injection = await chat('friday').prompt(REPORT);
  expect(injection.text).toMatch(/never retry a 404[^]*Later related chat[^]*Make it 12 attempts/);
  expect(injection.text).not.toContain('footer');
  expect(cardsIn(injection)).toBe(1);
});

test('the pieces of a rule survive in a long conversation of long replies', async () => {
  const { chat } = await chatting();
  const essay = (topic) => `The ${topic} module has several layers that call one another in turn. `.repeat(25);
  const chores = (from) =>
    Array.from({ length: 8 }, (_, at) => [
      `Tidy the widget${from + at} styles please.`,
      essay(`widget${from + at}`),
    ]).flat();
  await chat('monday').say(
    ...[...chores(0), ...SETTLED_PIECE_BY_PIECE, ...chores(10)],
    ...['Back to webhook deliveries: sign each with HMAC.', essay('signing'), ...chores(20)],
  );
  const { text } = await chat('friday').prompt(REPORT);
  expect(text).toMatch(/30 seconds[^]*never retry a 404[^]*HMAC/);
  expect(estimateTokens(text)).toBeLessThanOrEqual(800);
});

test('with vectors, a rule settled between chores comes whole, with few of the chores and no report twice', async () => {
  const { url } = await embedderOfWords();
  const { chat, ask } = await chatting({ TACIT_EMBEDDER: 'openai', TACIT_EMBEDDER_URL: url });
  const report = 'All 212 checks pass now, and formatting was only touched in `styles.css`. '.repeat(3);
  const reply = (text) => [report, text, report, report].join('\n\n');
  const chores = (...names) => names.flatMap((name) => [`Rename ${name}.`, reply(`Renamed ${name}.`)]);
  await chat('monday').say(
    ...chores('sidebar', 'footer', 'toolbar'),
    'Webhook deliveries are lost when an endpoint is down.',
    reply('Webhook deliveries to an endpoint get one attempt. When should lost deliveries be sent again?'),
    'Lost webhook deliveries go again after 30 seconds.',
    reply('Done.'),
    ...chores('avatar', 'banner', 'spinner', 'tooltip', 'drawer', 'badge'),
    'Back to webhook deliveries.',
    reply('Lost webhook deliveries to an endpoint are still sent for ever. Should that have a limit?'),
    'Yes, stop at 8.',
    reply('Done.'),
    ...chores('modal', 'carousel', 'breadcrumb'),
  );
  await ask('index');
  const { text } = await chat('friday').prompt(REPORT);
  expect(text).toMatch(/30 seconds[^]*stop at 8/);
  expect(text.split('Rename ').length - 1).toBeLessThanOrEqual(3);
  expect(text.split('checks pass').length - 1).toBeLessThanOrEqual(1);
  expect(estimateTokens(text)).toBeLessThanOrEqual(800);
});

test('a distilled request comes as itself, not with its conversation, and not back into that conversation', async () => {
  const { chat } = await chatting();
  const monday = chat('monday');
  await monday.say('Remember that staging resets on Sundays.', 'Understood, I have noted that down.');
  expect((await monday.prompt('When does staging reset?')).text).toBe('');
  const injection = await chat('friday').prompt('When does staging reset?');
  expect(injection.text).toContain('source="automatic">\nStaging resets on Sundays.');
  expect(cardsIn(injection)).toBe(1);
});

test('opening a file gives the memories that cite it, once, with their standing', async () => {
  const { chat, ask, commit, write, cwd } = await chatting();
  commit('Add files', { 'src/money.ts': 'export const CENTS = 100;\n', 'src/other.ts': 'export {};\n' });
  await ask('remember', { text: 'Prices are whole numbers.', citations: ['src/money.ts:1'] });
  write({ 'src/money.ts': 'export const CENTS = 1000;\n' });
  const monday = chat('monday');
  expect((await monday.open('src/other.ts', '../outside.ts')).text).toBe('');
  expect((await monday.open(`${cwd}/src/money.ts`)).text).toMatch(/cited code changed[^]*Prices are whole numbers/);
  expect((await monday.open('src/money.ts')).text).toBe('');
});

test('a start gives advice, memory instructions, preferences and memory files, within what clients take', async () => {
  const { chat, ask, set } = await chatting();
  await set('memoryInstructions', 'Never store customer names.');
  await ask('remember', { text: 'Use tabs.', kind: 'preference', scope: 'user' });
  await ask('writeFile', {
    path: '/memories/habits.md',
    text: 'Short answers, please, and always in plain words.\n'.repeat(500),
  });
  const monday = chat('monday');
  const { text } = await monday.start();
  expect(text).toMatch(
    /recall tool[^]*Never store customer names[^]*Use tabs[^]*Short answers[^]*More is in \/memories/,
  );
  expect(Buffer.byteLength(text)).toBeLessThan(9000);
  expect((await monday.prompt('Use tabs?')).text).toBe('');
  await set('enabled', false);
  expect((await monday.start()).text).toBe('');
});

test('a prompt that names only a time brings up no conversation', async () => {
  const { url } = await embedderOfWords();
  const { chat, ask } = await chatting({ TACIT_EMBEDDER: 'openai', TACIT_EMBEDDER_URL: url });
  await chat('monday').say('Always fix this today.', 'Fixed this today, with 2 retries.');
  await ask('index');
  expect(await chat('friday').prompt('fix this today')).toEqual({ text: '' });
});
