import { escapeForBatch, quoteForShell } from './shell.js';

/** A copy of Tacit, and the program that can run it: Node, or an editor built on Electron. */
export interface Install {
  runtime: string;
  script: string;
}

export interface LauncherPlan {
  /** Newest first. */
  installs: Install[];
  /** An empty value means that the variable must not be set. */
  variables: Record<string, string>;
}

/** Set for a hook whose parent process exits 0 in its place. */
export const SUPERVISED = 'TACIT_SUPERVISED';

const HEADING = 'Written by `tacit setup`. Starts the newest install of Tacit that is still there.';
const NONE_LEFT = 'tacit: no install is left. Install Tacit again and run tacit setup.';

// A project's NODE_OPTIONS may load its own code or open a debugger.
const allVariables = ({ variables }: LauncherPlan): [string, string][] =>
  Object.entries({ ...variables, NODE_OPTIONS: '', ELECTRON_RUN_AS_NODE: '1' });

export function posixLauncher(plan: LauncherPlan): string {
  const start = (runtime: string, script: string): string =>
    `[ -x ${runtime} ] && [ -f ${quoteForShell(script)} ] && $start ${runtime} ${quoteForShell(script)} "$@"`;
  return [
    '#!/bin/sh',
    `# ${HEADING}`,
    ...allVariables(plan).map(([name, value]) => (value ? `export ${name}=${quoteForShell(value)}` : `unset ${name}`)),
    '# A hook exits 0, also when it had to be killed.',
    `supervise() { ${SUPERVISED}=1 "$@"; exit 0; } 2>/dev/null`,
    '[ "$1" = hook ] && start=supervise || start=exec',
    ...plan.installs.map(({ runtime, script }) => start(quoteForShell(runtime), script)),
    '# An upgrade of Node may have removed the runtimes above.',
    'node=$(PATH="$PATH:/opt/homebrew/bin:/usr/local/bin" command -v node)',
    ...plan.installs.map(({ script }) => start('"$node"', script)),
    '[ "$1" = hook ] && exit 0',
    `echo '${NONE_LEFT}' >&2`,
    'exit 1\n',
  ].join('\n');
}

/**
 * cmd reads a batch file in the console's code page. So the part of the launcher's own path that is not ASCII, which
 * is mostly the user's name, is not written out but found from where the file lies.
 */
function batchPaths(folder: string): { prelude: string[]; write: (path: string) => string } {
  const base = /^.*\P{ASCII}[^\\]*/u.exec(folder)?.[0];
  if (!base) return { prelude: [], write: escapeForBatch };
  const up = folder.slice(base.length).replace(/\\[^\\]+/g, '..\\');
  const isBelow = (path: string): boolean => `${path}\\`.toLowerCase().startsWith(`${base}\\`.toLowerCase());
  return {
    prelude: [`for %%f in ("%~dp0${up}.") do set "TACIT_BASE=%%~ff"`],
    write: (path) => (isBelow(path) ? `%TACIT_BASE%${escapeForBatch(path.slice(base.length))}` : escapeForBatch(path)),
  };
}

export function windowsLauncher(plan: LauncherPlan, folder: string): string {
  const { prelude, write } = batchPaths(folder);
  const choose = (runtime: string, script: string): string =>
    `if exist "${runtime}" if exist "${write(script)}" set "TACIT_NODE=${runtime}" & set "TACIT_SCRIPT=${write(script)}" & goto run`;
  const run = '"%TACIT_NODE%" "%TACIT_SCRIPT%" %*';
  const lines = [
    `rem ${HEADING}`,
    'setlocal DisableDelayedExpansion',
    ...prelude,
    ...allVariables(plan).map(([name, value]) => `set "${name}=${write(value)}"`),
    ...plan.installs.map(({ runtime, script }) => choose(write(runtime), script)),
    'for %%n in (node.exe) do set "TACIT_NODE=%%~$PATH:n"',
    ...plan.installs.map(({ script }) => choose('%TACIT_NODE%', script)),
    'if "%~1"=="hook" exit /b 0',
    `echo ${NONE_LEFT} 1>&2`,
    'exit /b 1',
    ':run',
    // Each ends on its line, because cmd reads on from the same offset if the file is rewritten while Tacit runs.
    `if "%~1"=="hook" ${run} & exit /b 0`,
    `${run} & if errorlevel 1 (exit /b 1) else exit /b 0\r\n`,
  ];
  // The last resort: it costs a process, changes the agent's console too, and without `<nul` eats the hook's input.
  const inUtf8 = /\P{ASCII}/u.test(lines.join('')) ? ['"%SystemRoot%\\System32\\chcp.com" 65001 <nul >nul'] : [];
  return ['@echo off', ...inUtf8, ...lines].join('\r\n');
}
