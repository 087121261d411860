import { existsSync } from 'node:fs';
import { GIT_HOOKS, scriptFile } from '../../adapters/git/hook-script.js';
import { isFollowed } from '../../core/history/cursor.js';
import { plural, preview } from '../../core/render/text.js';
import type { Check } from '../admin/findings.js';
import { activeTaskId } from '../tasks/active.js';
import { isBehind } from './catch-up.js';

const history: Check = async (workspace) => {
  if (!workspace.project?.repository) return [];
  const store = await workspace.existingStore('repo');
  const commits = store?.value<number>(`SELECT count(*) FROM memories WHERE kind = 'commit'`) ?? 0;
  const [finding, count] = [{ name: 'History', state: 'ok' } as const, plural(commits, 'commit')];
  if (store && isFollowed(store)) {
    const progress = (await isBehind(workspace)) ? 'more come in with the next recall' : 'up to date';
    return [{ ...finding, detail: `${count}, ${progress}` }];
  }
  const detail = commits ? `${count}, not followed` : 'not taken in yet';
  return [{ ...finding, detail, hint: '`tacit capture` takes it in and keeps it current.' }];
};

const task: Check = async (workspace) => {
  const id = await activeTaskId(workspace);
  return id ? [{ name: 'Task', state: 'ok', detail: preview((await workspace.find(id)).memory.text) }] : [];
};

const hooks: Check = async (workspace) => {
  const repository = workspace.project?.repository;
  if (!repository) return [];
  const missing = await (await import('./hooks.js')).missingGitHooks(repository);
  if (!missing.length) return [{ name: 'Git hooks', state: 'ok', detail: 'installed' }];
  const state = existsSync(scriptFile(repository)) ? 'warning' : 'ok';
  const detail = missing.length === GIT_HOOKS.length ? 'not installed' : `${missing.join(' and ')} not installed`;
  return [{ name: 'Git hooks', state, detail, hint: '`tacit setup` installs them.' }];
};

export const gitStatus: Record<string, Check> = { History: history, Task: task };

export const gitChecks: Record<string, Check> = { 'Git hooks': hooks };
