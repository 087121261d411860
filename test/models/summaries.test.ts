import { existsSync, readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { selectMemories } from '../../src/core/store/memories.js';
import { saveMemories } from '../../src/operations/memory/write.js';
import { call } from '../../src/operations/registry.js';
import { keepDraining } from '../../src/operations/jobs/background.js';
import { noteMilestone } from '../../src/operations/models/summaries.js';
import { Workspace } from '../../src/operations/workspace/workspace.js';
import { CLI, filesHolding, sandbox } from '../support/sandbox.js';
import { chatCompletion, loopback } from './loopback.js';

const summary = (decision = 'Sessions are kept in Redis.') =>
  JSON.stringify({
    topic: 'Sessions',
    decisions: [decision],
    entities: ['Redis'],
    relations: [{ from: 'sessions', relation: 'kept in', to: 'Redis' }],
  });
const WAIT = { timeout: 30_000 };

function isRunning(pid) {
  try {
    // An orphan that has exited stays a zombie where nothing reaps it, as in many containers.
    return process.platform === 'linux'
      ? !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ')
      : process.kill(pid, 0);
  } catch {
    return false;
  }
}

async function chatting(answer = () => chatCompletion(summary()), variables = {}) {
  const server = await loopback(answer);
  const box = sandbox({
    TACIT_WORKER: 'false',
    TACIT_SUMMARIZER: 'compatible',
    TACIT_SUMMARIZER_MODEL: 'stand-in',
    TACIT_SUMMARIZER_URL: server.url,
    ...variables,
  });
  const open = async (surface) => {
    const workspace = await Workspace.open({ cwd: box.cwd, env: box.env }, { surface, author: 'auto' });
    onTestFinished(() => workspace.close());
    return workspace;
  };
  // As a worker, it starts nothing in the background, so each test decides who does the jobs.
  const workspace = await open('worker');
  const ask = async (name, input = {}) => call(workspace, name, input);
  let turns = 0;
  async function say(texts, { session = 'monday', ending = true } = {}) {
    const records = texts.map((text) => ({ text, kind: 'turn', session, speaker: 'user', ref: `turn-${turns++}` }));
    await saveMemories(workspace, records);
    await noteMilestone(workspace, { session, ending });
  }
  const summaries = async () =>
    selectMemories(await workspace.storeFor('repo'), `WHERE m.kind = 'summary' ORDER BY m.seq`);
  const jobs = async () => (await ask('jobs')).jobs.filter(({ kind }) => kind === 'summarize');
  return { ...box, ...server, open, ask, say, summaries, jobs, drain: (retry?) => ask('runJobs', { retry }) };
}

test('by default no model is called and nothing is queued', async () => {
  const chat = await chatting(undefined, { TACIT_SUMMARIZER: '' });
  await chat.say(Array.from({ length: 50 }, (_, index) => `Turn ${index}`));
  await chat.drain(true);
  expect(chat.requests).toEqual([]);
  expect(await chat.jobs()).toEqual([]);
});

test('a server that asks for a long pause gets it', async () => {
  const chat = await chatting(() => ({ status: 429, headers: { 'retry-after': '900' }, body: {} }));
  await chat.say(['Move sessions to Redis.']);
  const before = Date.now();
  await chat.drain();
  const [{ state, time }] = await chat.jobs();
  expect([state, Date.parse(time) >= before + 900_000]).toEqual(['pending', true]);
});

test('a conversation has one current summary, which takes in only what is new', async () => {
  const decisions = ['Sessions last 12 hours.', 'Sessions last 2 hours.'];
  const chat = await chatting(() => chatCompletion(summary(decisions.shift())), {
    TACIT_MEMORY_INSTRUCTIONS: 'Skip styling talk.',
  });
  await chat.say(['Sessions should live for half a day. export PGPASSWORD=' + 'Fake123x; psql']);
  await chat.drain();
  await chat.say(['Make that two hours.']);
  await chat.drain();
  const [first, second] = await chat.summaries();
  expect(second).toMatchObject({
    text: 'Sessions\nDecisions:\n- Sessions last 2 hours.',
    author: 'auto',
    session: 'monday',
    replaces: [first.id],
    details: { entities: ['Redis'], relations: [{ to: 'Redis' }], summarizer: 'compatible:stand-in' },
  });
  expect(JSON.parse(chat.requests[1].body.messages.at(-1).content)).toEqual({
    earlierSummary: first.text,
    conversation: [{ speaker: 'user', text: 'Make that two hours.' }],
  });
  expect(chat.requests[0].body.messages[0].content).toContain('Skip styling talk.');
  expect(JSON.stringify(chat.requests)).not.toContain('Fake123x');
});

test('a few turns wait, and a dozen do not', async () => {
  const chat = await chatting();
  await chat.say(['One'], { ending: false });
  await chat.drain();
  expect(chat.requests).toHaveLength(0);
  await chat.say(new Array(11).fill('More'), { ending: false });
  await chat.drain();
  expect(chat.requests).toHaveLength(1);
});

test('a conversation too long for one request is read whole, in order', async () => {
  const chat = await chatting();
  await chat.say(['first', 'second', 'third'].map((word) => `${word} `.repeat(4000)));
  await chat.drain();
  const sent = chat.requests.flatMap(({ body }) => JSON.parse(body.messages.at(-1).content).conversation);
  expect(chat.requests.length).toBeGreaterThan(1);
  expect(sent.map(({ text }) => text.split(' ')[0])).toEqual(['first', 'second', 'third']);
});

test('small talk leaves no summary and is not sent twice', async () => {
  const chat = await chatting(() => chatCompletion('{"topic": "Greetings"}'));
  await chat.say(['Hello']);
  await chat.drain();
  await chat.say([]);
  await chat.drain();
  expect(await chat.summaries()).toEqual([]);
  expect(chat.requests).toHaveLength(1);
});

test('the daily cap holds, also against a retry', async () => {
  const chat = await chatting(undefined, { TACIT_SUMMARIES_PER_DAY: '2' });
  for (const session of ['a', 'b', 'c']) await chat.say(['Use Redis.'], { session });
  await chat.drain();
  await chat.drain(true);
  expect(chat.requests).toHaveLength(2);
  expect((await chat.jobs())[0]).toMatchObject({
    state: 'pending',
    attempts: 0,
    note: expect.stringContaining('used up'),
  });
});

test('a turn that is forgotten while the model writes stays out of the summary', async () => {
  const chat = await chatting(async ({ body }) => {
    if (!JSON.stringify(body).includes('regret')) return chatCompletion(summary());
    await chat.ask('forget', { id: 'turn-1' });
    return chatCompletion(summary('Something to regret.'));
  });
  await chat.say(['Use Redis.', 'Something I regret.']);
  await chat.drain();
  expect((await chat.summaries()).map(({ details }) => details.decisions)).toEqual([['Sessions are kept in Redis.']]);
});

test('a failure shows in jobs and status without the key, and a retry mends it', async () => {
  const key = 'open-sesame';
  const replies = [{ status: 500, body: { error: { message: `Trouble with ${key}` } } }, chatCompletion(summary())];
  const chat = await chatting(() => replies.shift());
  expect(chat.run(['model', 'key', 'summarizer'], { input: `\ufeff${key}\r\n` }).stdout).toContain(
    `Stored the key for ${chat.url}`,
  );
  await chat.say(['Use Redis.']);
  const failed = await chat.start([CLI, 'jobs', 'run']).done;
  expect(failed).toMatchObject({ status: 1, stdout: expect.stringContaining('HTTP 500 Trouble with [key]') });
  expect((await chat.ask('status')).findings).toContainEqual(
    expect.objectContaining({ name: 'Jobs', state: 'warning' }),
  );
  expect((await chat.start([CLI, 'jobs', 'retry']).done).status).toBe(0);
  expect(await chat.summaries()).toHaveLength(1);
  expect(chat.requests[1].headers.authorization).toBe(`Bearer ${key}`);
  expect(filesHolding(chat.root, key)).toEqual([]);
});

test('a job survives the killing of its worker', async () => {
  const replies = [undefined, chatCompletion(summary())];
  const chat = await chatting(() => replies.shift());
  await chat.say(['Use Redis.']);
  const { child, done } = chat.start([CLI, 'jobs', 'work']);
  await expect.poll(() => chat.requests.length, WAIT).toBe(1);
  await chat.drain();
  expect(await chat.jobs()).toMatchObject([{ state: 'running' }]);
  child.kill('SIGKILL');
  await done;
  await chat.drain();
  expect(await chat.jobs()).toMatchObject([{ state: 'done', attempts: 2 }]);
  expect(await chat.summaries()).toHaveLength(1);
});

test('racing workers do each job once', async () => {
  const chat = await chatting();
  for (const session of 'abcdef') await chat.say(['Use Redis.'], { session });
  const ended = await Promise.all([1, 2, 3].map(() => chat.start([CLI, 'jobs', 'work']).done));
  expect(ended.map(({ status }) => status)).toEqual([0, 0, 0]);
  expect(chat.requests).toHaveLength(6);
  expect(await chat.summaries()).toHaveLength(6);
});

test('a command hands its work to a worker, does not wait for it, and the worker exits', async () => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const chat = await chatting(() => released.then(() => chatCompletion(summary())));
  await chat.say(['Use Redis.']);
  expect(chat.run(['remember', 'Use tabs.'], { env: { TACIT_WORKER: 'true' } }).status).toBe(0);
  await expect.poll(() => chat.requests.length, WAIT).toBe(1);
  const pid = (await (await chat.open('worker')).storeFor('repo')).value(
    `SELECT pid FROM jobs WHERE kind = 'summarize'`,
  );
  expect(isRunning(pid)).toBe(true);
  release();
  await expect.poll(() => isRunning(pid), WAIT).toBe(false);
  expect(await chat.summaries()).toHaveLength(1);
  expect(chat.git('status', '--porcelain')).toBe('');
});

test('a worker does not bring back a home that was removed', () => {
  const box = sandbox();
  expect(box.run(['jobs', 'work']).status).toBe(0);
  expect(existsSync(box.env.TACIT_HOME)).toBe(false);
});

test('a long-lived process that closes puts its job back unharmed', async () => {
  const chat = await chatting(() => undefined);
  await chat.say(['Use Redis.']);
  const server = await chat.open('mcp');
  keepDraining(server);
  await expect.poll(() => chat.requests.length, WAIT).toBe(1);
  await server.close();
  expect(await chat.jobs()).toMatchObject([{ state: 'pending', attempts: 0 }]);
});

test("jobs for the editor's model wait for an editor", async () => {
  const chat = await chatting(undefined, { TACIT_SUMMARIZER: 'editor' });
  await chat.say(['Use Redis.']);
  await chat.drain();
  expect(await chat.jobs()).toMatchObject([{ state: 'pending' }]);
  keepDraining(await chat.open('editor'), { editorModel: { name: 'editor', complete: async () => summary() } });
  await expect.poll(chat.summaries, WAIT).toMatchObject([{ details: { summarizer: 'editor' } }]);
});
