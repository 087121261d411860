import * as z from 'zod/mini';
import { shallowFile } from '../../adapters/git/history.js';
import { stampOf } from '../../core/disk.js';
import { TacitError } from '../../core/errors.js';
import { readCursor, writeCursor } from '../../core/history/cursor.js';
import { LIMITS } from '../../core/limits.js';
import { defineOperation } from '../operation.js';
import type { Workspace } from '../workspace/workspace.js';
import { openClone, requireRepository } from './clone.js';
import { takeIn } from './take-in.js';

async function admitPruned(workspace: Workspace): Promise<void> {
  const { id, store } = await openClone(workspace);
  store.write(() => {
    store.run('DELETE FROM pruned_commits');
    writeCursor(store, id, { ...readCursor(store, id), audited: undefined });
  });
}

export const capture = defineOperation({
  summary: 'Take in the git history that has not been seen yet',
  effect: 'write',
  input: z.strictObject({
    /** Only the newest commit. */
    last: z.optional(z.boolean()),
    /** Only this revision or range, such as `v1.0..main`. */
    range: z.optional(
      z.string().check(z.maxLength(LIMITS.nameLength), z.regex(/^\P{Cc}+$/u, 'expected a revision or range')),
    ),
    /** Take pruned commits in again. */
    pruned: z.optional(z.boolean()),
  }),
  output: () =>
    z.object({
      captured: z.int(),
      /** Commits that an amend, rebase, squash or reset had taken out of the history. */
      removed: z.int(),
      notices: z.array(z.string()),
    }),
  async run(workspace, { last, range, pruned }) {
    if (pruned && (last || range))
      throw new TacitError(
        'invalid_input',
        '`pruned` applies to the whole history, so it goes with neither `last` nor a range.',
      );
    if (last && range) throw new TacitError('invalid_input', 'Give either `last` or a range, not both.');
    if (pruned) await admitPruned(workspace);
    const wanted = range ? { range } : last ? 'last' : 'all';
    const { captured, removed, notices } = await takeIn(workspace, { wanted, network: true });
    if (wanted === 'all' && stampOf(shallowFile(requireRepository(workspace))))
      notices.push('This clone is shallow. For the rest, run `git fetch --unshallow` and capture again.');
    return { captured, removed, notices };
  },
});
