import { join } from 'node:path';
import * as z from 'zod/mini';
import { hasBlock } from '../../adapters/agents/marked-block.js';
import { firstMissingFolder, readUserFile } from '../../adapters/agents/user-files.js';
import { defineOperation } from '../operation.js';
import { instructionBlock } from './instruction-block.js';
import { applyEdit, isChange, isLocal, planEdit, setExcluded, TARGETS } from './instruction-edits.js';
import { chosenFiles, recordChosenFiles } from './instruction-record.js';

export const instructions = defineOperation({
  summary: 'Keep a block of top memories, as plain text, in an instructions file',
  effect: 'guarded',
  local: true,
  input: z.strictObject({
    /** Without one, it acts on the files that were chosen before. */
    target: z.optional(z.enum(['local', 'copilot', 'agents'])),
    remove: z.optional(z.boolean()),
    preview: z.optional(z.boolean()),
  }),
  output: () => z.object({ files: z.array(z.object({ path: z.string(), changed: z.boolean() })), text: z.string() }),
  async run(workspace, { target, remove, preview }) {
    const { root } = workspace.requireProject();
    const known = chosenFiles(workspace);
    const file = target && join(root, TARGETS[target]);
    const named =
      file && (known.find((other) => other.file === file) ?? { file, root, folder: firstMissingFolder(file) });
    // A block that the user deleted, or that this branch does not have, is not put back unasked.
    const chosen = named ? [named] : known.filter((each) => hasBlock(readUserFile(each.file) ?? '', each.file));
    const block = remove ? undefined : await instructionBlock(workspace);
    const edits = chosen.map((each) => planEdit(each, block));
    if (!preview) {
      if (target === 'local' && !remove) setExcluded(workspace, true);
      edits.filter(isChange).forEach(applyEdit);
      const kept = [
        ...known.filter((other) => (named ? other !== named : !remove)),
        ...(named && !remove ? [named] : []),
      ];
      if (named || (remove && known.length)) recordChosenFiles(workspace, kept);
      if (known.some(isLocal) && !kept.some(isLocal)) setExcluded(workspace, false);
    }
    return { files: edits.map((edit) => ({ path: edit.chosen.file, changed: isChange(edit) })), text: block ?? '' };
  },
});
