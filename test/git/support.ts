import { sandbox } from '../support/sandbox.js';

/** No model and no background worker, so that a test sees only what its own calls did. */
export const quietSandbox = (variables = {}) =>
  sandbox({ TACIT_EMBEDDER: 'none', TACIT_WORKER: 'false', ...variables });

/** Oldest first, replaced ones too. */
export const commitsIn = async (memory) =>
  (await memory.list({ kind: 'commit', all: true, limit: 1000 })).results.reverse();

export const subjectsIn = async (memory) => (await commitsIn(memory)).map(({ title }) => title);
