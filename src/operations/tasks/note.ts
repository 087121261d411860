import * as z from 'zod/mini';
import { checkSize } from '../../core/limits.js';
import { newId } from '../../core/memory/ids.js';
import { NOTE_TAGS } from '../../core/tasks/task.js';
import { requireRepository } from '../git/clone.js';
import { currentOrigin } from '../git/origin.js';
import { holdForCommit } from '../git/pending-notes.js';
import { saveMemories } from '../memory/write.js';
import { defineOperation } from '../operation.js';
import { findTask } from './tasks.js';

/** It travels as one argument of a git command. */
const TRAILER_BYTES = 4 * 1024;

export const noteTask = defineOperation({
  summary: 'Add a note, a next step or a problem statement to the active task. Without a task it stands alone',
  effect: 'write',
  input: z.strictObject({
    text: z.string(),
    type: z.optional(z.enum(['note', 'next', 'problem'])),
    /** A task other than the active one. */
    id: z.optional(z.string()),
    /** Publish it in the next commit's message. */
    commit: z.optional(z.boolean()),
  }),
  output: () => z.object({ id: z.string(), task: z.optional(z.string()), notices: z.array(z.string()) }),
  async run(workspace, { text, id: name, commit = false, type = commit ? 'problem' : 'note' }) {
    if (commit) {
      requireRepository(workspace);
      checkSize('A note for a commit message', text, TRAILER_BYTES);
    }
    const origin = await currentOrigin(workspace);
    const task = name === undefined ? origin.task : (await findTask(workspace, name)).memory.id;
    // Its own id keeps it apart from the same words on another task.
    const id = newId();
    await saveMemories(workspace, [{ ...origin, id, task, text, tags: [NOTE_TAGS[type]] }]);
    if (!commit) return { id, task, notices: [] };
    const repository = requireRepository(workspace);
    await holdForCommit(repository, id);
    const missing = await (await import('../git/hooks.js')).missingGitHooks(repository);
    const notice = 'The git hook that adds it to the message is not installed yet. Run `tacit setup`.';
    return { id, task, notices: missing.includes('prepare-commit-msg') ? [notice] : [] };
  },
});
