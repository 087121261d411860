import { join } from 'node:path';
import type { Install } from '../../adapters/agents/launcher-scripts.js';
import { folderVariables, writeLauncher } from '../../adapters/agents/launcher.js';
import type { Workspace } from '../workspace/workspace.js';

/** Every chunk of the bundle lies beside the command. */
const runningInstall = (): Install => ({
  runtime: process.execPath,
  script: join(import.meta.dirname, 'cli.cjs'),
});

/** Makes the launcher know this install and these folders. */
export function ensureLauncher({ folders, env }: Workspace, install = runningInstall()): void {
  writeLauncher(folders, { install, variables: folderVariables(folders, env) });
}
