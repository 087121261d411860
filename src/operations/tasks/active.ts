import { join } from 'node:path';
import type { Moment } from '../../adapters/git/reflog.js';
import { projectFolder } from '../../adapters/project/records.js';
import { readJsonFile } from '../../core/json-file.js';
import { isOpenTask } from '../../core/tasks/task.js';
import type { Workspace } from '../workspace/workspace.js';

export interface Activation {
  task: string;
  since: Moment;
}

/** It lies in the worktree's own git folder, so it follows a rename and goes when the worktree does. It holds no text. */
export function activationFile(workspace: Workspace): string {
  const { id, repository } = workspace.requireProject();
  return join(repository?.gitDir ?? projectFolder(workspace.folders, id), 'tacit-task.json');
}

/** A task that was finished in another worktree, or forgotten, is no longer active. */
export async function readActivation(workspace: Workspace): Promise<Activation | undefined> {
  const activation = workspace.project && readJsonFile<Activation>(activationFile(workspace));
  const store = activation && (await workspace.existingStore('repo'));
  return store && isOpenTask(store, activation.task) ? activation : undefined;
}

/** The id of this worktree's active task, for one file read. */
export const activeTaskId = async (workspace: Workspace): Promise<string | undefined> =>
  (await readActivation(workspace))?.task;
