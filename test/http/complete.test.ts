import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.js';

test('a half-typed last word is finished, and a whole or unknown one is left', async () => {
  const memory = await sandbox({ TACIT_EMBEDDER: 'none' }).open();
  await memory.remember({
    text: 'Retries of invoices need an idempotency key: see getUserById and the cart cartridge.',
  });
  const completed = async (query) => (await memory.complete({ query })).query;
  for (const length of [4, 6, 9, 10])
    expect(await completed(`why ${'idempotency'.slice(0, length)}`)).toBe('why idempotency');
  expect(await completed('getUserB')).toBe('getUserById');
  for (const query of ['cart', 'invoi ', 'kuber', 'how is the', '缓存', '"', ''])
    expect(await completed(query)).toBe(query);
});
