import { spawn } from 'node:child_process';
import { errorFields } from '../../adapters/log.js';
import type { Workspace } from '../workspace/workspace.js';

/** Runs this same command again, detached and without pipes, so that no agent or git waits for it. */
export function startWorker(workspace: Workspace): void {
  const command = process.argv[1];
  if (!command) return;
  spawn(process.execPath, [command, 'jobs', 'work'], {
    cwd: workspace.project?.root ?? workspace.folders.home,
    env: { ...workspace.env, TACIT_HOME: workspace.folders.tacitHome },
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  })
    .on('error', (error) => workspace.log('warn', 'worker', errorFields(error)))
    .unref();
}
