import { join } from 'node:path';
import { errorFields } from '../../adapters/log.js';
import { projectFolder } from '../../adapters/project/records.js';
import { readJsonFile, writeJsonFile } from '../../core/json-file.js';
import type { Workspace } from '../workspace/workspace.js';

// The user's consent is kept here, and never read from the marks in a file: a teammate may have committed those.
const recordFile = ({ folders, project }: Workspace): string | undefined =>
  project && join(projectFolder(folders, project.id), 'instructions.json');

export interface InstructionFile {
  file: string;
  /** The worktree that it lies in. */
  root: string;
  /** The highest folder that was made for it. */
  folder?: string;
}

export function chosenFiles(workspace: Workspace): InstructionFile[] {
  const file = recordFile(workspace);
  return (file && readJsonFile<{ files: InstructionFile[] }>(file)?.files) || [];
}

export const recordChosenFiles = (workspace: Workspace, files: InstructionFile[]): void =>
  writeJsonFile(recordFile(workspace)!, { files });

/** Brings the files that the user chose up to date. Without any it costs one failed read. */
export async function keepInstructionsCurrent(workspace: Workspace): Promise<void> {
  try {
    if (chosenFiles(workspace).length) await (await import('./instructions.js')).instructions.run(workspace, {});
  } catch (error) {
    workspace.log('warn', 'instructions', errorFields(error));
  }
}
