// Asks git which commits made a file, or some lines of it, what they are now.
import { TacitError } from '../../core/errors.js';
import { PLAIN_LOG } from './history.js';
import type { Repository } from './layout.js';
import { git, tryGit } from './run.js';

export interface Lines {
  start: number;
  end: number;
}

export interface Trace {
  /** Newest first. */
  shas: string[];
  /** Every name that the file has had. */
  names: string[];
}

/** The history of lines is slow to follow, and the latest origins say the most. */
const MOST_ORIGINS = 8;

export async function traceFile({ root }: Repository, path: string, isFolder: boolean): Promise<Trace> {
  const options = ['--format=%x00%H', '-z', ...(isFolder ? [] : ['--follow', '--name-only'])];
  const output = await git(root, ['--literal-pathspecs', 'log', ...PLAIN_LOG, ...options, 'HEAD', '--', path || '.']);
  const entries = `\0${output}`
    .split('\0\0')
    .slice(1)
    .map((entry) => entry.split('\0'));
  const names = entries.flatMap(([, name]) => (name ? [name.slice(1)] : []));
  return { shas: entries.map(([sha]) => sha!), names: [...new Set([path, ...names])] };
}

/** Git quotes a path that holds a control character, a quote or a backslash, much as JSON does. */
const unquoted = (path: string): string =>
  path.startsWith('"')
    ? (JSON.parse(
        path.replace(/\\([0-7]{3})|\\./g, (escape, octal?: string) =>
          octal ? `\\u${parseInt(octal, 8).toString(16).padStart(4, '0')}` : escape,
        ),
      ) as string)
    : path;

/** The lines are those of the file as it is on disk. Blame finds where they came from, and the log goes on from there. */
export async function traceLines({ root }: Repository, path: string, { start, end }: Lines): Promise<string[]> {
  const blame = await tryGit(root, [
    '-c',
    'core.quotePath=false',
    'blame',
    '--incremental',
    `-L${start},${end}`,
    '--',
    path,
  ]);
  if (/no such path/.test(blame.stderr)) return [];
  if (blame.status !== 0)
    throw new TacitError(
      'invalid_input',
      `Git cannot trace those lines: ${blame.stderr.replace(/^fatal: /, '').trim()}.`,
    );
  const origins = [...blame.stdout.matchAll(/^([0-9a-f]{40,64}) (\d+) \d+ (\d+)$[^]*?^filename (.*)$/gm)].filter(
    ([, sha]) => /[^0]/.test(sha!),
  );
  const shas = new Set(origins.map(([, sha]) => sha!));
  for (const [, sha, line, count, name] of origins.slice(0, MOST_ORIGINS)) {
    const log = await git(root, [
      'log',
      ...PLAIN_LOG,
      '--no-patch',
      '--format=%H',
      '-M',
      `-L${line},+${count}:${unquoted(name!)}`,
      sha!,
    ]);
    for (const earlier of log.match(/^[0-9a-f]{40,64}$/gm) ?? []) shas.add(earlier);
  }
  return [...shas];
}
