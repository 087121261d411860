import { LIMITS } from '../../core/limits.js';
import { projectPath } from '../workspace/paths.js';
import type { Workspace } from '../workspace/workspace.js';

/** Those of the paths that are in the project, from its root. Agents also touch files elsewhere, which is no fault. */
export function filesInProject(workspace: Workspace, paths: readonly string[]): string[] {
  const inside = [...new Set(paths)].flatMap((path) => {
    try {
      return projectPath(workspace, path);
    } catch {
      return [];
    }
  });
  return [...new Set(inside)].filter((path) => path !== '' && path.length <= LIMITS.nameLength);
}
