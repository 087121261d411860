import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathWithin } from '../../adapters/project/find.js';
import { realPathOf } from '../../core/disk.js';
import { TacitError } from '../../core/errors.js';
import type { Workspace } from './workspace.js';

/**
 * A path as the project knows it: from its root, with forward slashes. It may be given from the working folder or
 * from the root, and need not exist any more. A path that leaves the project, also through a link, is refused.
 */
export function projectPath(workspace: Workspace, path: string): string {
  const { root } = workspace.requireProject();
  const candidates = [resolve(realPathOf(workspace.cwd!), path), resolve(root, path)];
  const existing = candidates.find((candidate) => existsSync(candidate));
  const inner = pathWithin(root, realPathOf(existing ?? candidates[1]!));
  if (inner !== undefined) return inner;
  throw new TacitError('not_permitted', `${path} is outside the project.`, { hint: `Name a path under ${root}.` });
}
