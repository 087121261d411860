import { sandbox } from '../support/sandbox.js';

export const RETRY = `export async function uploadWithRetry(file: File) {
  for (let attempt = 0; attempt < 3; attempt++) {
    if (await upload(file)) return;
  }
}
`;
export const CONFIG = 'server:\n  port: 3000\n';

/** A repository with one memory, which cites one function. */
export async function cited() {
  const box = sandbox();
  box.commit('Add retries', { 'src/retry.ts': RETRY });
  const memory = await box.open();
  const text = 'Failed uploads are retried three times';
  const { id } = await memory.remember({ text, citations: ['src/retry.ts#uploadWithRetry'] });
  return { box, memory, id };
}

/** A memory's labels, the state of its first citation, and whether a prompt in its own words is given it. */
export async function standingOf(memory, id, now?) {
  const shown = await memory.show({ id });
  const { results } = await memory.context({ query: shown.text, now });
  return {
    labels: shown.labels,
    state: shown.citations[0]?.state,
    volunteered: results.some((result) => result.id === shown.id),
  };
}
