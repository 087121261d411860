// Ties the commits made in a worktree to the task that was active there.
import { commitsSince } from '../../adapters/git/reflog.js';
import type { Store } from '../../core/store/store.js';
import type { Workspace } from '../workspace/workspace.js';
import { readActivation } from './active.js';

/** Writes down the active task's commits so far, whether or not they have been captured. */
export async function noteTaskCommits(workspace: Workspace, store: Store): Promise<void> {
  const repository = workspace.project?.repository;
  const activation = repository && (await readActivation(workspace));
  const shas = activation ? await commitsSince(repository, activation.since) : [];
  if (!shas.length) return;
  store.run(
    'INSERT OR IGNORE INTO task_commits SELECT value, ? FROM json_each(?)',
    activation!.task,
    JSON.stringify(shas),
  );
}

export async function taskFinder(workspace: Workspace, store: Store): Promise<(sha: string) => string | undefined> {
  await noteTaskCommits(workspace, store);
  const rows = store.all<{ sha: string; task: string }>('SELECT * FROM task_commits');
  const tasks = new Map(rows.map(({ sha, task }) => [sha, task]));
  return (sha) => tasks.get(sha);
}
