import { type CommonOptions, execFile, spawnSync } from 'node:child_process';
import { TacitError } from '../../core/errors.js';

/** Git sets these for its hooks. They would point a query about one repository at another, or change how it reads paths. */
const CALLERS_VARIABLES = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|PREFIX|\w+_PATHSPECS)$/;
const MOST_OUTPUT = 2 ** 28;

function gitEnvironment(): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !CALLERS_VARIABLES.test(name));
  return {
    ...Object.fromEntries(inherited),
    GIT_FLUSH: '0',
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: '0',
    LC_ALL: 'C',
  };
}

interface GitResult {
  status: number;
  stdout: string;
  stderr: string;
}

export interface GitOptions {
  input?: string;
  timeout?: number;
  signal?: AbortSignal;
  env?: Record<string, string>;
}

export const spawnOptions = (cwd: string, env?: GitOptions['env']): CommonOptions & { maxBuffer: number } => ({
  cwd,
  env: { ...gitEnvironment(), ...env },
  maxBuffer: MOST_OUTPUT,
  windowsHide: true,
});

const couldNotRun = (reason: string | null | undefined, cause: unknown): TacitError =>
  new TacitError('unavailable', `git could not run: ${reason ?? 'it timed out'}.`, {
    hint: 'Check that git is on the PATH.',
    cause,
  });

/** Runs git and reports its exit status. It fails only when git cannot run or finish. */
export function tryGit(
  cwd: string,
  args: readonly string[],
  { input, timeout, signal, env }: GitOptions = {},
): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const child = execFile('git', args, { ...spawnOptions(cwd, env), timeout, signal }, (error, stdout, stderr) => {
      const status = error ? error.code : 0;
      if (typeof status === 'number') resolve({ status, stdout, stderr });
      else reject(couldNotRun(status, error));
    });
    child.stdin?.on('error', () => undefined).end(input);
  });
}

/** Blocks, as reading one of git's files would. Empty if git has no answer, as a missing file is. */
export function gitInPlaceOfFile(cwd: string, args: readonly string[]): string {
  const { status, stdout } = spawnSync('git', args, { ...spawnOptions(cwd), encoding: 'utf8' });
  return status === 0 ? stdout : '';
}

/** Git's output, or an error with git's own words. */
export async function git(...call: Parameters<typeof tryGit>): Promise<string> {
  const { status, stdout, stderr } = await tryGit(...call);
  if (status !== 0) throw new TacitError('unavailable', `git failed: ${stderr.trim()}`);
  return stdout;
}

export const linesOf = (output: string): string[] => output.split('\n').filter(Boolean);

/** The entries of output that was asked for with `-z`. */
export const entriesOf = (output: string): string[] => output.split('\0').filter(Boolean);

/** Overrides the settings of the user's that would change what `git log` prints. */
export const PLAIN_LOG = [
  ...['--no-show-signature', '--no-color', '--no-ext-diff', '--no-textconv', '--no-follow'],
  ...['--ignore-submodules=none', '--encoding=UTF-8', '--root'],
];
