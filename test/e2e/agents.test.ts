import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { sandbox, scratchFolder, texts } from '../support/sandbox.js';
import { chat, CLIENTS, installClients, prepareGemini, trustCodexHooks } from './agents/real-clients.js';

beforeAll(installClients);

const warnings = (box) =>
  box
    .tacit('doctor')
    .findings.filter(({ name, state }) => state !== 'ok' && /Copilot|Claude|Codex|Gemini|Hooks|agents/i.test(name))
    .map(({ detail }) => detail);

/** A project, and a fresh home folder in which `tacit setup` has run. */
async function connected(...clients) {
  const box = sandbox({ TACIT_HOME: join(scratchFolder(), "Sam O'Neil (work)") });
  const place = { cwd: box.cwd, home: box.env.HOME };
  box.commit('Start', { 'src/ledger.ts': 'export const total = (cents) => Math.round(cents);\n' });
  mkdirSync(join(place.home, '.codex'));
  prepareGemini(place.home);
  box.tacit('config', 'set', 'embedder', 'none');
  box.tacit('config', 'set', 'worker', 'false');
  box.tacit('setup', ...clients, '--yes');
  if (clients.includes('codex')) {
    expect(warnings(box)).toContain('Codex runs no hook until you trust it.');
    await trustCodexHooks(place);
  }
  return { box, place };
}

const DECISIONS = [
  [
    'copilot',
    'Remember that webhook retries must stop after 7 attempts.',
    'How many attempts do webhook retries get?',
    '7 attempts',
  ],
  ['claude', 'Remember that invoice numbers must start with INV9.', 'What must invoice numbers start with?', 'INV9'],
  ['codex', 'Remember that avatar uploads must stay under 640 KB.', 'What is the limit for avatar uploads?', '640 KB'],
  ['gemini', 'Remember that audit logs must be kept for 400 days.', 'How long must audit logs be kept?', '400 days'],
];

test('a decision made in each client arrives, unasked, in the next', { timeout: 400_000 }, async () => {
  const { box, place } = await connected(...Object.keys(CLIENTS));
  for (const [client, decision] of DECISIONS) {
    const [first] = await chat(client, place, decision, [`Understood, says ${client}.`]);
    expect(first.received, client).toContain('tacit-guide');
  }
  for (const [index, [, , question, answer]] of DECISIONS.entries()) {
    const [client] = DECISIONS[(index + 1) % DECISIONS.length];
    const [first] = await chat(client, place, question, ['I will look.']);
    expect(first.received, client).toContain(answer);
  }

  const turns = texts(box.tacit('list', '--kind', 'turn', '--limit', '100'));
  for (const [client, decision] of DECISIONS) {
    expect(turns.filter((turn) => turn === decision)).toHaveLength(1);
    expect(turns).toContain(`Understood, says ${client}.`);
  }
  expect(turns.join('\n')).not.toMatch(/tacit-|hook_context|session_context|reminder/);
  expect(warnings(box)).toEqual([]);

  const afresh = await box.open({ env: { TACIT_HOME: join(box.root, 'afresh'), TACIT_EMBEDDER: 'none' } });
  await afresh.importChats();
  expect(texts(await afresh.list({ kind: 'turn', limit: 100 })).sort()).toEqual(turns.sort());
});

test('after a compaction Claude Code is given the pinned rule again', async () => {
  const { box, place } = await connected('claude');
  const memory = await box.open();
  await chat('claude', place, 'Hello.', ['Hello.']);
  await memory.pin({ id: (await memory.remember({ text: 'Nobody deploys on a Friday.' })).id });
  await chat('claude', place, '/compact', ['We said hello.'], ['--continue']);
  const [next] = await chat('claude', place, 'Carry on.', ['Done.'], ['--continue']);
  expect(next.received).toContain('Nobody deploys on a Friday.');
  expect(texts(await memory.list({ kind: 'turn' })).join('\n')).not.toMatch(/compact|We said hello/);
});

test.for(Object.keys(CLIENTS))('%s gets memories with a prompt, with a file and from the tools', async (client) => {
  const { box, place } = await connected(client);
  // A person's recent notes would all arrive at the start of the conversation.
  const memory = await box.open({ author: 'agent' });
  await memory.remember({ text: 'The staging database listens on port 6543.' });
  await memory.remember({ text: 'Totals round half up, as the auditors asked.', citations: ['src/ledger.ts:1'] });
  await memory.remember({ text: 'The mascot is a heron called Quill.' });

  const [atPrompt, afterRead, afterRecall] = await chat(
    client,
    place,
    'Which port does the staging database listen on?',
    [
      CLIENTS[client].read(join(box.cwd, 'src/ledger.ts')),
      { tool: /tacit.*recall$/, args: { query: 'mascot heron' } },
      { tool: /tacit.*remember$/, args: { text: 'Releases are cut on Tuesdays.' } },
      'It is saved.',
    ],
  );

  expect(atPrompt.tools.filter((name) => /recall/.test(name))).toHaveLength(1);
  expect(atPrompt.received.match(/port 6543/g)).toHaveLength(1);
  expect(atPrompt.received).not.toMatch(/auditors|Quill/);
  expect(afterRead.received).toContain('as the auditors asked');
  expect(afterRecall.received).toContain('called Quill');
  expect(texts(await memory.recall({ query: 'releases Tuesdays' }))).toContain('Releases are cut on Tuesdays.');
  expect(warnings(box).filter((detail) => detail.includes('failed'))).toEqual([]);
  const { results: turns } = await memory.list({ kind: 'turn' });
  expect(turns.map(({ text, files }) => [text, files])).toContainEqual(['It is saved.', ['src/ledger.ts']]);
});
