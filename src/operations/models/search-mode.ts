import * as z from 'zod/mini';
import { defineOperation } from '../operation.js';
import { embedderOf, embedQuery, lastFailure } from './embedder.js';

const MODES = { ready: 'semantic', off: 'keyword', missing: 'keyword', failing: 'unreachable' } as const;

export const searchMode = defineOperation({
  summary: 'Say whether search uses an embedder, and if not, why',
  effect: 'manage',
  input: z.strictObject({}),
  output: () => z.object({ mode: z.enum(['keyword', 'semantic', 'unreachable']), reason: z.optional(z.string()) }),
  async run(workspace) {
    // Ollama is free to ask and often not running. For the others, the last use tells.
    const chosen = await (workspace.settings.embedder === 'ollama'
      ? embedQuery(workspace, 'Health check')
      : embedderOf(workspace));
    const outcome = chosen.state === 'ready' ? (lastFailure(workspace).outcome ?? chosen) : chosen;
    return { mode: MODES[outcome.state], reason: outcome.state === 'ready' ? undefined : outcome.reason };
  },
});
