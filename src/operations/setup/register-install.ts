import { isAbsolute } from 'node:path';
import * as z from 'zod/mini';
import { launcherFile, readLauncherPlan, writeLauncher } from '../../adapters/agents/launcher.js';
import { defineOperation } from '../operation.js';

const absolutePath = z.string().check(z.refine(isAbsolute, 'expected an absolute path'));

/** `script` is an install's `cli.cjs`, and `runtime` the Node or Electron that runs it. */
export const installSchema = z.strictObject({ runtime: absolutePath, script: absolutePath });

export const registerInstall = defineOperation({
  summary: 'Tell the launcher about an install, if setup has written one',
  effect: 'manage',
  local: true,
  input: z.strictObject({ install: installSchema }),
  output: () => z.object({ launcher: z.nullable(z.string()) }),
  run({ folders }, { install }) {
    if (!readLauncherPlan(folders)) return { launcher: null };
    writeLauncher(folders, { install });
    return { launcher: launcherFile(folders) };
  },
});
