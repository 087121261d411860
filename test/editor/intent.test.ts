import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { intentOf, isQuestion } from '../../extension/src/chat/intent.js';

test.each([
  ['remember we use tabs', 'we use tabs'],
  ['Remember that we use tabs.', 'we use tabs.'],
  ['  please remember: Use tabs\nand LF ', 'Use tabs\nand LF'],
  ['remember this: the port is 8080', 'the port is 8080'],
  ['remember this service has no cache', 'this service has no cache'],
  ['Can you remember that we use tabs?', 'we use tabs'],
])('%j is saved', (prompt, text) => {
  expect(intentOf(prompt)).toEqual({ type: 'remember', text });
});

test.each([
  ['remember this', 'rememberPrevious'],
  ['Remember that!', 'rememberPrevious'],
  ['could you remember this?', 'rememberPrevious'],
  ['Summarise our chat so far, please', 'summarize'],
  ['summarize the payment module', 'ask'],
  ['Remember why we chose Redis?', 'ask'],
  ['can you remember why we chose Redis', 'ask'],
  ['do you remember the outage', 'ask'],
  ['remembered sessions expire too early', 'ask'],
])('%j means %s', (prompt, type) => {
  expect(intentOf(prompt)).toEqual({ type });
});

test('a question is told from a statement', () => {
  expect(['why is it slow', 'Is it slow?', 'please explain the cache'].map(isQuestion)).toEqual([true, true, true]);
  expect(isQuestion('We moved to Postgres 16.')).toBe(false);
});

test('what is to be saved is never empty, and is the end of the message as typed', async () => {
  const unit = fc.constantFrom('that', 'this', ' ', '\n', ':', ',', '.', '?', 'tabs', 'é');
  const keepsText = (rest) => {
    const intent = intentOf(rest, 'remember');
    if (intent.type === 'remember') expect(intent.text !== '' && rest.trim().endsWith(intent.text)).toBe(true);
    else expect(rest).not.toMatch(/tabs|é/);
  };
  await fc.assert(fc.property(fc.string({ unit }), keepsText), { seed: 1, numRuns: 500 });
});
