import { lintSource } from '@secretlint/core';
import { creator as preset, rules as presetRules } from '@secretlint/secretlint-rule-preset-recommend';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { maskSecrets, maskSecretsKeepingLines, redact } from '../../src/core/redact/redact.js';
import { SECRET_RULES } from '../../src/core/redact/rules.js';
import { HARMLESS, SAMPLES } from './samples.js';

const fill = ([template, secret]) => template.replace('§', () => secret);
const leaks = Object.values(SAMPLES).flat().map(fill);

describe.each(SECRET_RULES)('$name', (rule) => {
  test('has samples', () => expect(SAMPLES[rule.name].length).toBeGreaterThan(0));

  test.each(SAMPLES[rule.name])('masks the secret and only the secret in %j', (template, secret) => {
    const text = fill([template, secret]);
    expect(text).toMatch(new RegExp(rule.keywords, 'i'));
    expect(text.search(rule.pattern)).not.toBe(-1);
    expect(maskSecrets(text)).toBe(template.replace('§', '[REDACTED]'));
  });
});

test.each(HARMLESS)('keeps %j', (text) => expect(redact(text)).toBe(text));

test("leaves nothing that secretlint's recommended preset flags", async () => {
  const flaggedBy = async (content) => {
    const { messages } = await lintSource({
      source: { content, filePath: 'note.txt', ext: '.txt', contentType: 'text' },
      options: { config: { rules: [{ id: 'preset', rule: preset }] } },
    });
    return new Set(messages.map((message) => message.ruleId));
  };
  // So a rule that the preset gains needs a sample. Of these two, one reads key files and the other finds nothing.
  const ids = presetRules.map(({ meta }) => meta.id).filter((id) => !/-(gcp|filter-comments)$/.test(id));
  expect(new Set(ids).difference(await flaggedBy(leaks.join('\n')))).toEqual(new Set());
  // The preset takes the mask in a database URL for a password, and a variable for none.
  const masked = leaks.map(maskSecrets).join('\n').replaceAll('[REDACTED]', '${MASK}');
  expect(await flaggedBy(masked)).toEqual(new Set());
});

test.each([
  ['a <private>b</private>c', 'a c'],
  ['a <PRIVATE>b\nb</Private>c<private>d</private>', 'a c'],
  ['a <private>b<private>c</private>d</private>e', 'a e'],
  ['a <private>never closed', 'a '],
  ['a stray </private> stays', 'a stray </private> stays'],
  ['`<private>b</private>`', '``'],
])('drops private spans from %j', (text, kept) => expect(redact(text)).toBe(kept));

test('redacting twice changes nothing more', async () => {
  const glue = fc.constantFrom(' ', '\n', '"', '=', ':', '@', '<private>', '</private>', 'password', '[REDACTED]');
  const texts = fc.array(fc.oneof(fc.constantFrom(...leaks, ...HARMLESS), glue, fc.string()), { maxLength: 6 });
  await fc.assert(
    fc.property(texts, (parts) => {
      const once = redact(parts.join(''));
      expect(redact(once)).toBe(once);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('finds a secret at the end of a megabyte', () => {
  const filler = 'the token key: a password is ://x '.repeat(30_000);
  expect(maskSecrets(filler + leaks[0])).toBe(`${filler}use [REDACTED] here`);
});

test('can keep the numbers of the lines after a key block', () => {
  expect(maskSecretsKeepingLines(fill(SAMPLES['private key block'][0]))).toBe('before\n[REDACTED]\n\n\n\n\nafter');
});

test('a private tag may be typed with a space before its end', () => {
  expect(redact('a<Private >b</private >c')).toBe('ac');
});
