import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { isFollowed } from '../../core/history/cursor.js';
import { defineOperation } from '../operation.js';
import { requireRepository } from './clone.js';
import { addPendingNotes, dropPublishedNotes } from './pending-notes.js';

export const gitHook = defineOperation({
  summary: 'Do the work of a git hook',
  effect: 'write',
  local: true,
  input: z.strictObject({ hook: z.enum(['post-commit', 'prepare-commit-msg']), messageFile: z.optional(z.string()) }),
  output: () => z.object({}),
  async run(workspace, { hook, messageFile = '' }) {
    const repository = requireRepository(workspace);
    if (hook === 'prepare-commit-msg') {
      await addPendingNotes(workspace, repository, resolve(repository.root, messageFile));
      return {};
    }
    await dropPublishedNotes(repository);
    // A commit must not bring back a store that was removed.
    const store = await workspace.existingStore('repo');
    if (!store) return {};
    const wanted = isFollowed(store) ? 'new' : 'last';
    await (await import('./take-in.js')).takeIn(workspace, { wanted, network: true });
    return {};
  },
});
