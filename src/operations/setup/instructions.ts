import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { hasBlock, withBlock, withoutBlock } from '../../adapters/agents/marked-block.js';
import { deleteUserFile, firstMissingFolder, readUserFile, writeUserFile } from '../../adapters/agents/user-files.js';
import { pathWithin } from '../../adapters/project/find.js';
import { TacitError } from '../../core/errors.js';
import { defineOperation } from '../operation.js';
import type { Workspace } from '../workspace/workspace.js';
import { instructionBlock } from './instruction-block.js';
import { chosenFiles, type InstructionFile, recordChosenFiles } from './instruction-record.js';

const TARGETS = {
  local: '.github/instructions/tacit.instructions.md',
  copilot: '.github/copilot-instructions.md',
  agents: 'AGENTS.md',
};
const LOCAL_HEADER = "---\napplyTo: '**'\n---\n";

/** A repository's links must not decide where plaintext goes. */
function checkInside({ file, root }: InstructionFile): void {
  let nearest = file;
  while (!lstatSync(nearest, { throwIfNoEntry: false })) nearest = dirname(nearest);
  const inner = existsSync(nearest) ? pathWithin(root, realpathSync.native(nearest)) : undefined;
  if (inner !== undefined && !/^\.git(\/|$)/i.test(inner)) return;
  throw new TacitError('not_permitted', `${file} is a link that leads out of the project's files.`, {
    hint: 'Choose another file.',
  });
}

/** The line goes into git's own list of files to ignore, which is never committed. */
function setExcluded(workspace: Workspace, excluded: boolean): void {
  const { repository } = workspace.requireProject();
  if (!repository) return;
  const file = join(repository.commonDir, 'info', 'exclude');
  const line = `/${TARGETS.local}`;
  const others = (readUserFile(file) ?? '')
    .split(/(?<=\n)/)
    .filter((other) => other.trim() !== line)
    .join('');
  writeUserFile(file, excluded ? `${others.replace(/[^\n]$/, '$&\n')}${line}\n` : others);
}

interface Edit {
  chosen: InstructionFile;
  before: string | undefined;
  after: string;
}

const blankOf = ({ file, root }: InstructionFile): string => (file === join(root, TARGETS.local) ? LOCAL_HEADER : '');

/** With no block, takes ours out. */
function planEdit(chosen: InstructionFile, block: string | undefined): Edit {
  checkInside(chosen);
  const before = readUserFile(chosen.file);
  const after =
    block === undefined
      ? withoutBlock(before ?? '', chosen.file)
      : withBlock(before ?? blankOf(chosen), block, chosen.file);
  return { chosen, before, after };
}

const isChange = ({ before = '', after }: Edit): boolean => before !== after;

function applyEdit({ chosen, after }: Edit): void {
  if (after === blankOf(chosen)) deleteUserFile(chosen.file, after, chosen.folder);
  else writeUserFile(chosen.file, after);
}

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
      if (known.some(blankOf) && !kept.some(blankOf)) setExcluded(workspace, false);
    }
    return { files: edits.map((edit) => ({ path: edit.chosen.file, changed: isChange(edit) })), text: block ?? '' };
  },
});
