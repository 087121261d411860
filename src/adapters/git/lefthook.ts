import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { bytesOf, type HookPlace, withoutMarked, writeBytes } from './hook-place.js';
import { type GitHook, hookCommand, MARK } from './hook-script.js';
import type { Repository } from './layout.js';

export const lefthookFiles = (root: string, name: string): string[] =>
  ['', '.', '.config/']
    .flatMap((start) => ['yml', 'yaml', 'toml', 'json', 'jsonc'].map((end) => join(root, `${start}${name}.${end}`)))
    .filter((file) => existsSync(file));

/** Lefthook rewrites the hooks that it manages, so the entry goes into its local configuration, which it merges with the shared one. */
export function lefthookPlace({ root, commonDir }: Repository, hook: GitHook, shared: string): HookPlace {
  const [file = join(dirname(shared), `${basename(shared).startsWith('.') ? '.' : ''}lefthook-local.yml`)] =
    lefthookFiles(root, 'lefthook-local');
  const command = hookCommand(hook, '{1}');
  const line = [`${hook}:`, '  commands:', '    tacit:', `      run: '${command}'`]
    .map((part) => `${part} ${MARK}`)
    .join('\n');
  const rest = (): string => bytesOf(file).replace(`${line}\n`, '').replace(`${line}\n`.replaceAll('\n', '\r\n'), '');
  // The hook's own key, or what has to stay first: a document marker, a brace or a byte order mark.
  const obstacle = new RegExp(String.raw`^(?:["']?${hook}\b|---|[{\xef\xfe\xff])`, 'm');
  const exclude = join(commonDir, 'info', 'exclude');
  const exclusion = `${MARK}\n${basename(file)}\n`;
  return {
    file,
    line,
    ignoresItself: true,
    editable: /\.ya?ml$/.test(file) && !obstacle.test(withoutMarked(bytesOf(file))),
    isEntered: () => bytesOf(file).includes(command),
    goesWithEntry: () => !rest(),
    enter() {
      if (!existsSync(file)) {
        mkdirSync(dirname(exclude), { recursive: true });
        writeBytes(exclude, exclusion + bytesOf(exclude));
      }
      writeBytes(file, `${line}\n${bytesOf(file)}`);
    },
    withdraw() {
      if (rest()) return writeBytes(file, rest());
      rmSync(file);
      if (existsSync(exclude)) writeBytes(exclude, bytesOf(exclude).replace(exclusion, ''));
    },
  };
}
