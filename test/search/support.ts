import { sandbox, texts } from '../support/sandbox.js';

export const NOW = '2026-06-17T12:00:00Z';
export const daysAgo = (days) => new Date(Date.parse(NOW) - days * 86_400_000).toISOString();

export const BYSTANDERS = [
  'Money is stored as integer cents, never as floats.',
  'Image uploads go straight to S3 with presigned URLs.',
  'Commit messages are imperative and under 72 characters.',
  'Background jobs back off exponentially and then go to the dead letter queue.',
  'Translations come from Crowdin.',
];

/** A store with the records and a few bystanders. A string is a note, and each is a day newer than the one before. */
export async function storeWith(records, variables = { TACIT_EMBEDDER: 'none' }) {
  const box = sandbox(variables);
  const memory = await box.open();
  const all = [...BYSTANDERS, ...records].map((record, at, { length }) => ({
    time: daysAgo(30 + length - at),
    ...(typeof record === 'string' ? { text: record } : record),
  }));
  await memory.import({ records: all });
  const recall = (query, more = {}) => memory.recall({ query, now: NOW, ...more });
  return {
    box,
    memory,
    recall,
    ask: async (query, more) => texts(await recall(query, more)),
    offered: async (query) => texts(await memory.context({ query, now: NOW })),
  };
}

export const turn = (session, speaker, text, more = {}) => ({ kind: 'turn', session, speaker, text, ...more });
