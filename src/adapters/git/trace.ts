// Asks git which commits made a file, or some lines of it, what they are now.
import type { Lines } from '../../core/citations/source.js';
import { TacitError } from '../../core/errors.js';
import type { Repository } from './layout.js';
import { git, PLAIN_LOG, tryGit } from './run.js';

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

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };

/** Git quotes a path that holds a control character, a quote or a backslash, as C does. */
export function unquotePath(path: string): string {
  const unescape = (_: string, code: string): string =>
    code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : (ESCAPES[code] ?? code);
  return path.startsWith('"') ? path.slice(1, -1).replace(/\\([0-7]{3}|.)/g, unescape) : path;
}

/** A list of revisions to ignore is often set for all repositories, and blame fails in those that lack the file. */
const BLAME = ['-c', 'core.quotePath=false', 'blame', '--incremental', '--no-ignore-revs-file', '--no-textconv'];

/** The lines are those of the file as it is on disk. Blame finds where they came from, and the log goes on from there. */
export async function traceLines({ root }: Repository, path: string, { start, end }: Lines): Promise<string[]> {
  const blame = await tryGit(root, [...BLAME, `-L${start},${end}`, '--', path]);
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
    const range = `-L${line},+${count}:${unquotePath(name!)}`;
    const log = await git(root, ['log', ...PLAIN_LOG, '--no-patch', '--format=%H', '-M', range, sha!]);
    for (const earlier of log.match(/^[0-9a-f]{40,64}$/gm) ?? []) shas.add(earlier);
  }
  return [...shas];
}
