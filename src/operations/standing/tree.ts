import { folderCodeIndex, gitCodeIndex } from '../../adapters/git/code-index.js';
import { WorkTree } from '../../core/citations/work-tree.js';
import type { Workspace } from '../workspace/workspace.js';

export { anchorTo, cite as citePlace, parseReference } from '../../core/citations/cite.js';
export { autoCite } from '../../core/citations/auto-cite.js';
export { locate } from '../../core/citations/locate.js';

/** Everything that parses code is reached through this module, so that other calls do not load it. */
export function openTree(workspace: Workspace, searchBytes?: number): WorkTree {
  const { root, repository } = workspace.requireProject();
  return new WorkTree(root, repository ? gitCodeIndex(root) : folderCodeIndex(root), searchBytes);
}
