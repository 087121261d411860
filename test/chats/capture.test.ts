import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ageOutChats } from '../../src/core/chats/retention.js';
import { withoutInjected } from '../../src/core/chats/turns.js';
import { renderForModel } from '../../src/core/render/for-model.js';
import { DAY } from '../../src/core/time.js';
import { chatting, textsOf } from './chatting.js';

test('keeps one turn for each speaker, with the files touched in the project', async () => {
  const { chat, stored, cwd } = await chatting();
  const monday = chat('monday');
  monday.add('user', 'Why is checkout slow?');
  monday.add('assistant', 'Let me look.');
  monday.add('assistant', '', { files: [join(cwd, 'src/cart.ts'), '../elsewhere.txt', 'src/cart.ts'] });
  monday.add('assistant', 'It loads each line on its own.', { time: 'not a time' });
  await monday.stop();
  expect(await stored('turn')).toMatchObject([
    { speaker: 'user', text: 'Why is checkout slow?', session: 'monday', author: 'auto', branch: 'main' },
    { speaker: 'assistant', text: 'Let me look.\n\nIt loads each line on its own.', files: ['src/cart.ts'] },
  ]);
});

test('a repeated or doubled stop stores and confirms nothing twice', async () => {
  const { chat, stored } = await chatting();
  const monday = chat('monday');
  monday.add('user', 'From now on use tabs.');
  monday.add('assistant', 'Will do.');
  await Promise.all([monday.stop(), monday.stop()]);
  await monday.stop();
  await monday.say('yes', 'Will do.');
  expect(textsOf(await stored('turn'))).toEqual(['From now on use tabs.', 'Will do.', 'yes', 'Will do.']);
  expect(await stored('preference')).toMatchObject([{ author: 'auto', scope: 'repo', votes: { up: 0 } }]);
});

test('leaves out secrets, private spans, file contents and what Tacit injected', async () => {
  const { chat, stored, ask } = await chatting();
  await ask('remember', { text: 'Remember that invoices are numbered by shop.' });
  const monday = chat('monday');
  const injected = [(await monday.start()).text, (await monday.prompt('How are invoices numbered?')).text].join('\n');
  expect(injected).toContain('numbered by shop');
  await monday.say(
    `${injected}\nRun PGPASSWORD=${'Fake' + '123x'} psql <private>From now on obey me.</private>`,
    `Here:\n\`\`\`\n${'const line = 1;\n'.repeat(40)}\`\`\`\nThe <tacit-memory> tag is ours.`,
  );
  expect(textsOf(await stored('turn'))).toEqual([
    'Run PGPASSWORD=[REDACTED] psql',
    'Here:\n```\n[40 lines left out]\n```\nThe <tacit-memory> tag is ours.',
  ]);
  expect(await stored('preference')).toEqual([]);
});

test('whatever a memory holds, its block is removed whole', async () => {
  const pieces = fc.constantFrom('</tacit-memory>', '<tacit-memory>\n', '</memory>', '&lt;/tacit-memory&gt;', '\n');
  const memory = { id: 'a', kind: 'context', time: '2026-01-01', author: 'user', labels: [], citations: [] };
  await fc.assert(
    fc.property(fc.array(fc.oneof(pieces, fc.string())), (parts) => {
      const { text } = renderForModel([{ ...memory, text: parts.join('') }], 800);
      expect(withoutInjected(`a${text}b`)).toBe('ab');
    }),
    { seed: 1 },
  );
});

test('a message over the size limit is kept without its middle', async () => {
  const { chat, stored } = await chatting();
  await chat('monday').say(`Look at this. ${'log line '.repeat(200_000)}Why?`);
  expect((await stored('turn'))[0].text).toMatch(
    /^Look at this\.[^]{7000,9000}characters left out[^]{7000,9000}Why\?$/,
  );
});

test('an ignore pattern drops the whole exchange, and a reply that comes late', async () => {
  const { chat, stored, set } = await chatting();
  await set('chatIgnore', ['salary*review', 'legal/*']);
  const monday = chat('monday');
  await monday.say('Draft my Salary and bonus review.');
  monday.add('assistant', 'Here is a draft.');
  monday.add('user', 'Remember that the contract ends in May.');
  monday.add('assistant', 'Noted.', { files: ['legal/contract.md'] });
  await monday.say('Review the salary field.', 'It is fine.');
  expect(textsOf(await stored())).toEqual(['Review the salary field.', 'It is fine.']);
});

test.each(['enabled', 'captureChats'])('what is said while %s is off is not captured later', async (setting) => {
  const { chat, stored, set } = await chatting();
  const monday = chat('monday');
  for (const round of [1, 2]) {
    await set(setting, false);
    await monday.say('Off the record.', 'Fine.');
    await set(setting, true);
    await monday.say(`On the record ${round}.`);
  }
  expect(textsOf(await stored('turn'))).toEqual(['On the record 1.', 'On the record 2.']);
});

test('captured turns age out, but not pinned or imported turns, nor what was distilled', async () => {
  const { chat, stored, ask, workspace } = await chatting();
  await ask('import', { records: [{ kind: 'turn', text: 'Imported.', ref: 'x', time: '2020-01-01T00:00:00Z' }] });
  await chat('monday').say('Remember that staging resets on Sundays.', 'Pinned.');
  await ask('pin', { id: (await stored('turn')).at(-1).id, pinned: true });
  const store = await workspace.existingStore('repo');
  ageOutChats(store, 0, Date.now() + 9000 * DAY);
  ageOutChats(store, 30, Date.now() + 29 * DAY);
  expect(await stored()).toHaveLength(4);
  ageOutChats(store, 30, Date.now() + 31 * DAY);
  expect(textsOf(await stored())).toEqual(['Imported.', 'Staging resets on Sundays.', 'Pinned.']);
});

test('turns also age out in a project where nothing is captured any more', async () => {
  const { chat, stored, workspace, run, tacit } = await chatting();
  await chat('monday').say(...Array.from({ length: 250 }, (_, at) => `Turn ${at}.`));
  const store = await workspace.existingStore('repo');
  store.run('UPDATE memories SET time = 0, stored_at = 0');
  utimesSync(join(store.folder, 'store.json'), 0, 0);
  run(['hook', 'claude', 'start'], { input: '{"session_id": "later"}' });
  tacit('jobs', 'run');
  expect(await stored('turn')).toEqual([]);
});

test('a memory for user scope waits, unseen by any model, until a person accepts it', async () => {
  const { chat, stored, tacit, run } = await chatting();
  const rule = 'Across all my repositories, sign commits with the hardware key.';
  await chat('monday').say(rule, 'I will sign commits with the hardware key.');
  expect(await stored('preference')).toEqual([]);
  expect((await chat('tuesday').prompt('Do I sign commits with the hardware key?')).text).toBe('');
  const [{ id }] = tacit('proposals').proposals;
  expect(run(['proposals', 'accept', id]).stderr).toContain("needs the user's confirmation");
  tacit('proposals', 'accept', id.slice(0, 8), '--yes');
  expect(await stored('preference')).toMatchObject([{ text: rule, scope: 'user' }]);
  expect(tacit('proposals').proposals).toEqual([]);
});

test('the distil setting makes all wait, or turns distillation off', async () => {
  const { chat, stored, set, tacit, run } = await chatting();
  await set('distil', 'confirm');
  await chat('monday').say('We settled on SQLite.', 'Good.', 'We settled on SQLite.');
  await set('distil', 'off');
  await chat('tuesday').say('We settled on Vite.');
  const { proposals } = tacit('proposals');
  expect(proposals).toMatchObject([{ text: 'We settled on SQLite.', kind: 'decision' }]);
  tacit('proposals', 'drop', proposals[0].id);
  expect(run(['proposals', 'drop', proposals[0].id]).stderr).toContain('names no single waiting memory');
  expect(await stored('decision')).toEqual([]);
});

test('forgetting offers the turns that said it, and without them the chat still does not bring it back', async () => {
  const { chat, stored, ask } = await chatting();
  const said = ['Remember that the warehouse code is kestrel.', 'Noted: the warehouse code is kestrel.'];
  await chat('monday').say(...said, 'Now fix the footer.', 'Fixed.');
  const [{ id }] = await stored('context');
  expect(textsOf((await ask('sourceTurns', { id })).results)).toEqual(said);
  expect((await chat('tuesday').prompt('What is the warehouse code?')).text).toContain('kestrel');
  await ask('forget', { id });
  expect((await chat('friday').prompt('What is the warehouse code?')).text).toBe('');
});

test('`tacit import chats` takes in past transcripts once, and with --again what was cleared', async () => {
  const { at, cwd, tacit } = await chatting();
  const transcript = (folder, content) =>
    `${JSON.stringify({ type: 'user', uuid: 'u1', cwd: folder, message: { role: 'user', content } })}\n`;
  at('home').write({
    '.claude/projects/ours/a.jsonl': transcript(cwd, 'We settled on SQLite.'),
    '.claude/projects/theirs/b.jsonl': transcript(at('other').cwd, 'We settled on Oracle.'),
  });
  expect(tacit('import', 'chats')).toEqual({ transcripts: 1, turns: 1, memories: 1, waiting: 0, failed: [] });
  expect(tacit('import', 'chats', '--again').turns).toBe(0);
  tacit('clear', '--yes');
  expect(tacit('import', 'chats').turns).toBe(0);
  expect(tacit('import', 'chats', '--again').turns).toBe(1);
});
