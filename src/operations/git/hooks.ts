import { existsSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { hookPlaces } from '../../adapters/git/hook-files.js';
import type { HookPlace } from '../../adapters/git/hook-place.js';
import { GIT_HOOKS, type GitHook, hookScript, scriptFile } from '../../adapters/git/hook-script.js';
import type { Repository } from '../../adapters/git/layout.js';
import { tryGit } from '../../adapters/git/run.js';
import { pathWithin } from '../../adapters/project/find.js';
import { writePrivateFile } from '../../core/disk.js';
import type { Workspace } from '../workspace/workspace.js';

export interface HookChange {
  hook: GitHook;
  file: string;
  /** `needs-consent`: the file belongs to the work tree. `manual`: only a person can edit it safely. */
  outcome: 'installed' | 'removed' | 'unchanged' | 'needs-consent' | 'manual';
  /** What to add to the file, or to take out of it. */
  line?: string;
}

interface Consent {
  editTracked?: boolean;
}

/** Whether writing the file would show in `git status`, here or in the repository that holds a shared hooks folder. */
async function showsInGit({ root, commonDir }: Repository, { file, ignoresItself }: HookPlace): Promise<boolean> {
  if (pathWithin(commonDir, file) !== undefined || (ignoresItself && !existsSync(file))) return false;
  if (pathWithin(root, file) !== undefined)
    return (await tryGit(root, ['check-ignore', '--quiet', '--', file])).status !== 0;
  return existsSync(file) && (await tryGit(dirname(file), ['ls-files', '--error-unmatch', '--', file])).status === 0;
}

async function change(
  repository: Repository,
  hook: GitHook,
  place: HookPlace,
  wanted: 'installed' | 'removed',
  { editTracked }: Consent,
): Promise<HookChange> {
  const { file, line } = place;
  if (place.isEntered() === (wanted === 'installed')) return { hook, file, outcome: 'unchanged' };
  if (!place.editable) return { hook, file, line, outcome: 'manual' };
  if (!editTracked && (await showsInGit(repository, place))) return { hook, file, line, outcome: 'needs-consent' };
  if (wanted === 'installed') place.enter();
  else place.withdraw();
  return { hook, file, outcome: wanted };
}

/** `launcher` is the path of an executable that takes Tacit's arguments. */
export async function installGitHooks(
  workspace: Workspace,
  { launcher, ...consent }: Consent & { launcher: string },
): Promise<HookChange[]> {
  const repository = workspace.project?.repository;
  if (!repository) return [];
  writePrivateFile(scriptFile(repository), hookScript(launcher));
  const changes: HookChange[] = [];
  for (const hook of GIT_HOOKS)
    changes.push(await change(repository, hook, (await hookPlaces(repository, hook))[0]!, 'installed', consent));
  return changes;
}

/** An entry that has to stay does nothing any more, since the script that it runs is gone. */
export async function removeGitHooks(workspace: Workspace, consent: Consent = {}): Promise<HookChange[]> {
  const repository = workspace.project?.repository;
  if (!repository) return [];
  rmSync(scriptFile(repository), { force: true });
  const changes: HookChange[] = [];
  for (const hook of GIT_HOOKS)
    for (const place of await hookPlaces(repository, hook))
      if (place.isEntered()) changes.push(await change(repository, hook, place, 'removed', consent));
  return changes;
}

/** The hooks that git would not run Tacit for. */
export async function missingGitHooks(repository: Repository): Promise<GitHook[]> {
  if (!existsSync(scriptFile(repository))) return [...GIT_HOOKS];
  const places = await Promise.all(GIT_HOOKS.map((hook) => hookPlaces(repository, hook)));
  return GIT_HOOKS.filter((_, index) => !places[index]![0]!.isEntered());
}
