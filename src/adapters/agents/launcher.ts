// Agents and git call one path that never changes: Codex stops trusting a hook whose command does.
import { chmodSync, existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readTextIfAny, writePrivateFile } from '../../core/disk.js';
import { readJsonFile } from '../../core/json-file.js';
import type { Environment, Folders } from '../folders.js';
import { type Install, type LauncherPlan, posixLauncher, windowsLauncher } from './launcher-scripts.js';

const WINDOWS = process.platform === 'win32';

export const launcherFolder = ({ data }: Folders): string => join(data, 'launcher');

/** A POSIX script. On Windows, where git and Git Bash use it, the same path with `.cmd` serves the rest. */
export const launcherFile = (folders: Folders): string => join(launcherFolder(folders), 'tacit');

const planFile = (folders: Folders): string => join(launcherFolder(folders), 'installs.json');

export const readLauncherPlan = (folders: Folders): LauncherPlan | undefined => readJsonFile(planFile(folders));

/** The variables that decide Tacit's folders. */
export function folderVariables(folders: Folders, env: Environment): Record<string, string> {
  const bases = WINDOWS ? ['LOCALAPPDATA'] : ['XDG_DATA_HOME', 'XDG_CONFIG_HOME', 'XDG_CACHE_HOME'];
  return {
    [WINDOWS ? 'USERPROFILE' : 'HOME']: folders.home,
    TACIT_HOME: folders.tacitHome ?? '',
    ...Object.fromEntries(folders.tacitHome ? [] : bases.map((name) => [name, env[name] ?? ''])),
    ...(env.TACIT_MODELS && { TACIT_MODELS: folders.models }),
  };
}

/** Read each time, since npm upgrades a package in place. */
function versionAt(folder: string): string {
  const version = readJsonFile<{ version?: string }>(join(folder, 'package.json'))?.version;
  return version ?? (dirname(folder) === folder ? '0' : versionAt(dirname(folder)));
}

/** Among equal versions the order is kept. */
function newestFirst(installs: Install[]): Install[] {
  const sortable = ({ script }: Install): string =>
    `${versionAt(dirname(script))}~`.replace(/\d+/g, (digits) => digits.padStart(9, '0'));
  return installs
    .filter(({ script }) => existsSync(script))
    .map((install) => ({ install, version: sortable(install) }))
    .sort((a, b) => Number(a.version < b.version) - Number(a.version > b.version))
    .map(({ install }) => install);
}

function writeIfChanged(file: string, text: string): void {
  if (readTextIfAny(file) !== text) writePrivateFile(file, text);
}

/** Writes the launcher, with this install and the known ones that survive. */
export function writeLauncher(
  folders: Folders,
  change: { install?: Install; variables?: LauncherPlan['variables'] },
): void {
  const known = readLauncherPlan(folders);
  const { install } = change;
  const others = (known?.installs ?? []).filter(({ script }) => script !== install?.script);
  const plan = {
    installs: newestFirst(install ? [install, ...others] : others),
    variables: { ...known?.variables, ...change.variables },
  };
  writeIfChanged(launcherFile(folders), posixLauncher(plan));
  chmodSync(launcherFile(folders), 0o700);
  if (WINDOWS) writeIfChanged(`${launcherFile(folders)}.cmd`, windowsLauncher(plan, launcherFolder(folders)));
  writeIfChanged(planFile(folders), `${JSON.stringify(plan, null, 2)}\n`);
}
