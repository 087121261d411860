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

export function windowsLauncher(plan: LauncherPlan): string {
  const choose = (runtime: string, script: string): string =>
    `if exist "${runtime}" if exist "${escapeForBatch(script)}" set "TACIT_NODE=${runtime}" & set "TACIT_SCRIPT=${escapeForBatch(script)}" & goto run`;
  const lines = [
    `rem ${HEADING}`,
    'setlocal DisableDelayedExpansion',
    ...allVariables(plan).map(([name, value]) => `set "${name}=${escapeForBatch(value)}"`),
    ...plan.installs.map(({ runtime, script }) => choose(escapeForBatch(runtime), script)),
    'for %%n in (node.exe) do set "TACIT_NODE=%%~$PATH:n"',
    ...plan.installs.map(({ script }) => choose('%TACIT_NODE%', script)),
    'if "%~1"=="hook" exit /b 0',
    `echo ${NONE_LEFT} 1>&2`,
    'exit /b 1',
    ':run',
    // On one line, because cmd reads on from the same offset if the file is rewritten while Tacit runs.
    '"%TACIT_NODE%" "%TACIT_SCRIPT%" %* && exit /b 0 || if "%~1"=="hook" (exit /b 0) else exit /b 1\r\n',
  ];
  // cmd reads a batch file in the console's code page. Changing that costs a process, and would eat the hook's input.
  const inUtf8 = /\P{ASCII}/u.test(lines.join('')) ? ['"%SystemRoot%\\System32\\chcp.com" 65001 <nul >nul'] : [];
  return ['@echo off', ...inUtf8, ...lines].join('\r\n');
}
