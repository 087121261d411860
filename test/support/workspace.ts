import { onTestFinished } from 'vitest';
import { Workspace } from '../../src/operations/workspace/workspace.js';

/** For tests that reach below the library, to a sandbox's stores. */
export async function openWorkspace({ cwd, env }, caller = {}) {
  const workspace = await Workspace.open({ cwd, env }, { surface: 'library', author: 'user', ...caller });
  onTestFinished(() => workspace.close());
  return workspace;
}
