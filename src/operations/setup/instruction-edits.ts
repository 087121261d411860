import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { withBlock, withoutBlock } from '../../adapters/agents/marked-block.js';
import { deleteUserFile, readUserFile, writeUserFile } from '../../adapters/agents/user-files.js';
import { pathWithin } from '../../adapters/project/find.js';
import { TacitError } from '../../core/errors.js';
import type { Workspace } from '../workspace/workspace.js';
import type { InstructionFile } from './instruction-record.js';

export const TARGETS = {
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
export function setExcluded(workspace: Workspace, excluded: boolean): void {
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

export const isLocal = ({ file, root }: InstructionFile): boolean => file === join(root, TARGETS.local);

const blankOf = (chosen: InstructionFile): string => (isLocal(chosen) ? LOCAL_HEADER : '');

/** With no block, takes ours out. */
export function planEdit(chosen: InstructionFile, block: string | undefined): Edit {
  checkInside(chosen);
  const before = readUserFile(chosen.file);
  const after =
    block === undefined
      ? withoutBlock(before ?? '', chosen.file)
      : withBlock(before ?? blankOf(chosen), block, chosen.file);
  return { chosen, before, after };
}

export const isChange = ({ before = '', after }: Edit): boolean => before !== after;

export function applyEdit({ chosen, after }: Edit): void {
  if (after === blankOf(chosen)) deleteUserFile(chosen.file, after, chosen.folder);
  else writeUserFile(chosen.file, after);
}
