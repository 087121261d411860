// Where a hook has to be entered, and how, so that whatever is there already keeps working.
import { chmodSync, existsSync, lstatSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { statOrNothing } from '../../core/citations/stamp.js';
import { type GitHook, hookCommand, hookLine, MARK } from './hook-script.js';
import type { Repository } from './layout.js';
import { git } from './run.js';

export interface HookPlace {
  file: string;
  /** What a person would have to add to the file. */
  line: string;
  /** Whether the entry can be made without a person. */
  editable: boolean;
  /** If the file has to be created, git is told to ignore it. */
  ignoresItself?: boolean;
  isEntered(): boolean;
  enter(): void;
  withdraw(): void;
}

const EXECUTABLE = 0o755;
const SHELL = /^#!.*\b(?:ba|da|k|z|a)?sh\b.*\r?\n/;
const OWN_START = `#!/bin/sh\n${MARK}\n`;
const ASIDE = '.before-tacit';

/** Latin-1 maps bytes one to one, so a file in any encoding is written back as it was. */
const bytesOf = (file: string): string => (existsSync(file) ? readFileSync(file, 'latin1') : '');
const writeBytes = (file: string, bytes: string): void => writeFileSync(file, bytes, 'latin1');
const withoutMarked = (text: string): string => text.replace(new RegExp(`^.*${MARK}\\r?\\n`, 'gm'), '');

/** `runByShell`: husky passes the file to `sh`, so it needs neither a first line nor the right to execute. */
function scriptPlace(hook: GitHook, file: string, runByShell: boolean): HookPlace {
  const line = hookLine(hook);
  // `core.hooksPath=/dev/null` is how hooks are turned off.
  const hasRoom = statOrNothing(dirname(file))?.isDirectory() ?? true;
  const stats = hasRoom ? lstatSync(file, { throwIfNoEntry: false }) : undefined;
  return {
    file,
    line,
    // A link may lead to a program that serves every hook, and goes by the name that it is called by.
    editable: stats?.isFile() ?? hasRoom,
    isEntered: () => bytesOf(file).includes(line),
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
      const text = bytesOf(file);
      const rest = withoutMarked(text);
      if (!text.startsWith(OWN_START) || rest.trim() !== '#!/bin/sh') return writeBytes(file, rest);
      rmSync(file);
      if (existsSync(file + ASIDE)) renameSync(file + ASIDE, file);
    },
  };
}

const lefthookFiles = (root: string, name: string): string[] =>
  ['', '.', '.config/']
    .flatMap((start) => ['yml', 'yaml', 'toml', 'json', 'jsonc'].map((end) => join(root, `${start}${name}.${end}`)))
    .filter((file) => existsSync(file));

/** Lefthook rewrites the hooks that it manages, so the entry goes into its local configuration, which it merges with the shared one. */
function lefthookPlace({ root, commonDir }: Repository, hook: GitHook, shared: string): HookPlace {
  const [file = join(dirname(shared), `${basename(shared).startsWith('.') ? '.' : ''}lefthook-local.yml`)] =
    lefthookFiles(root, 'lefthook-local');
  const command = hookCommand(hook, '{1}');
  const line = [`${hook}:`, '  commands:', '    tacit:', `      run: '${command}'`]
    .map((part) => `${part} ${MARK}`)
    .join('\n');
  const exclude = join(commonDir, 'info', 'exclude');
  const exclusion = `${MARK}\n${basename(file)}\n`;
  return {
    file,
    line,
    ignoresItself: true,
    editable:
      /\.ya?ml$/.test(file) && !new RegExp(`^(?:["']?${hook}\\b|---|\\{)`, 'm').test(withoutMarked(bytesOf(file))),
    isEntered: () => bytesOf(file).includes(command),
    enter() {
      if (!existsSync(file)) {
        mkdirSync(dirname(exclude), { recursive: true });
        writeBytes(exclude, exclusion + bytesOf(exclude));
      }
      writeBytes(file, `${line}\n${bytesOf(file)}`);
    },
    withdraw() {
      const rest = bytesOf(file).replace(`${line}\n`, '').replace(`${line}\n`.replaceAll('\n', '\r\n'), '');
      if (rest) return writeBytes(file, rest);
      rmSync(file);
      if (existsSync(exclude)) writeBytes(exclude, bytesOf(exclude).replace(exclusion, ''));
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
