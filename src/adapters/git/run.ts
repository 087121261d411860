import { execFile } from 'node:child_process';
import { TacitError } from '../../core/errors.js';

/** Git sets these for its hooks, and they would point a query about one repository at another. */
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX)$/;

export function gitEnvironment(): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
  return {
    ...Object.fromEntries(inherited),
    GIT_FLUSH: '0',
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: '0',
    LC_ALL: 'C',
  };
}

export interface GitResult {
  status: number;
  stdout: string;
  stderr: string;
}

/** Runs git and reports its exit status. It fails only when git cannot run or finish. */
export function tryGit(
  cwd: string,
  args: readonly string[],
  options: { input?: string; timeout?: number; signal?: AbortSignal; env?: Record<string, string> } = {},
): Promise<GitResult> {
  return new Promise((resolve, reject) => {
    const { timeout, signal, env } = options;
    const settings = {
      cwd,
      env: { ...gitEnvironment(), ...env },
      maxBuffer: 2 ** 28,
      timeout,
      signal,
      windowsHide: true,
    };
    const child = execFile('git', args, settings, (error, stdout, stderr) => {
      const status = error ? error.code : 0;
      if (typeof status === 'number') resolve({ status, stdout, stderr });
      else
        reject(
          new TacitError('unavailable', `git could not run: ${status ?? 'it timed out'}.`, {
            hint: 'Check that git is on the PATH.',
            cause: error,
          }),
        );
    });
    child.stdin?.on('error', () => undefined).end(options.input);
  });
}

/** Git's output, or an error with git's own words. */
export async function git(...call: Parameters<typeof tryGit>): Promise<string> {
  const { status, stdout, stderr } = await tryGit(...call);
  if (status !== 0) throw new TacitError('unavailable', `git failed: ${stderr.trim()}`);
  return stdout;
}
