import { existsSync } from 'node:fs';
import { scriptFile } from '../../adapters/git/hook-script.js';
import { isFollowed } from '../../core/history/cursor.js';
import { plural, preview } from '../../core/render/text.js';
import type { Check } from '../admin/findings.js';
import { activeTaskId } from '../tasks/active.js';
import { isBehind } from './catch-up.js';

const history: Check = async (workspace) => {
  if (!workspace.project?.repository) return [];
  const store = await workspace.existingStore('repo');
  const count = plural(store?.value<number>(`SELECT count(*) FROM memories WHERE kind = 'commit'`) ?? 0, 'commit');
  if (!store || !isFollowed(store))
    return [
      {
        name: 'History',
        state: 'ok',
        detail: `${count}, not followed`,
        hint: '`tacit capture` takes it in and keeps it current.',
      },
    ];
  const behind = await isBehind(workspace);
  return [
    {
      name: 'History',
      state: 'ok',
      detail: `${count}, ${behind ? 'more come in with the next recall' : 'up to date'}`,
    },
  ];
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
  return [
    {
      name: 'Git hooks',
      state,
      detail: `${missing.join(' and ')} not installed`,
      hint: '`tacit setup` installs them.',
    },
  ];
};

export const gitStatus: Record<string, Check> = { History: history, Task: task };

export const gitChecks: Record<string, Check> = { 'Git hooks': hooks };
