// Where a hook has to be entered, and how, so that whatever is there already keeps working.
import { chmodSync, existsSync, lstatSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { statOrNothing } from '../../core/citations/stamp.js';
import { bytesOf, type HookPlace, withoutMarked, writeBytes } from './hook-place.js';
import { type GitHook, hookLine, MARK } from './hook-script.js';
import type { Repository } from './layout.js';
import { lefthookFiles, lefthookPlace } from './lefthook.js';
import { git } from './run.js';

const EXECUTABLE = 0o755;
const SHELL = /^#!.*\b(?:ba|da|k|z|a)?sh\b.*\r?\n/;
const OWN_START = `#!/bin/sh\n${MARK}\n`;
const ASIDE = '.before-tacit';

/** `runByShell`: husky passes the file to `sh`, so it needs neither a first line nor the right to execute. */
function scriptPlace(hook: GitHook, file: string, runByShell: boolean): HookPlace {
  const line = hookLine(hook);
  // `core.hooksPath=/dev/null` is how hooks are turned off.
  const hasRoom = statOrNothing(dirname(file))?.isDirectory() ?? true;
  const stats = hasRoom ? lstatSync(file, { throwIfNoEntry: false }) : undefined;
  // A tracked one may have been checked out with CRLF.
  const isOwn = (): boolean =>
    bytesOf(file).replaceAll('\r', '').startsWith(OWN_START) && withoutMarked(bytesOf(file)).trim() === '#!/bin/sh';
  return {
    file,
    line,
    // A link may lead to a program that serves every hook, and goes by the name that it is called by.
    // Git for Windows runs `<hook>.exe` only while there is no `<hook>`.
    editable: stats?.isFile() ?? (hasRoom && !existsSync(`${file}.exe`)),
    isEntered: () => bytesOf(file).includes(line),
    goesWithEntry: () => isOwn() && !existsSync(file + ASIDE),
    enter() {
      const text = bytesOf(file);
      const shebang = SHELL.exec(text)?.[0];
      const runs = process.platform === 'win32' || Boolean((stats?.mode ?? 0) & 0o100);
      // First, because the rest may end in `exit` or `exec`, and its status is the one that counts.
      if (stats && (runByShell || (shebang && runs)))
        return writeBytes(file, `${shebang ?? ''}${line}\n${text.slice(shebang?.length)}`);
      if (stats) renameSync(file, file + ASIDE);
      const chain = stats ? `[ ! -x "$0${ASIDE}" ] || exec "$0${ASIDE}" "$@" ${MARK}\n` : '';
      mkdirSync(dirname(file), { recursive: true });
      writeBytes(file, `${OWN_START}${line}\n${chain}`);
      chmodSync(file, EXECUTABLE);
    },
    withdraw() {
      if (!isOwn()) return writeBytes(file, withoutMarked(bytesOf(file)));
      rmSync(file);
      if (existsSync(file + ASIDE)) renameSync(file + ASIDE, file);
    },
  };
}

/** Every place that the hook may have been entered in. The first is where it belongs now. */
export async function hookPlaces(repository: Repository, hook: GitHook): Promise<HookPlace[]> {
  const { root, commonDir } = repository;
  const folder = resolve(root, (await git(root, ['rev-parse', '--git-path', 'hooks'])).replace(/\n$/, ''));
  const isHusky = basename(folder) === '_' && existsSync(join(folder, 'h'));
  const script = scriptPlace(hook, join(isHusky ? dirname(folder) : folder, hook), isHusky);
  const usual = join(commonDir, 'hooks', hook);
  const scripts = script.file === usual ? [script] : [script, scriptPlace(hook, usual, false)];
  const [shared] = lefthookFiles(root, 'lefthook');
  if (!shared) return scripts;
  const lefthook = lefthookPlace(repository, hook, shared);
  const isManaged = bytesOf(script.file).includes('call_lefthook');
  return isManaged ? [lefthook, ...scripts] : [...scripts, lefthook];
}
