// Everything that parses code is reached through this module, so that other calls do not load it.
import { codeIndexOf } from '../../adapters/git/code-index.js';
import { ProjectNames } from '../../adapters/git/project-names.js';
import type { Project } from '../../adapters/project/find.js';
import { type Search, WorkTree } from '../../core/citations/work-tree.js';
import type { Workspace } from '../workspace/workspace.js';

export { anchorTo, cite as citePlace, parseReference } from '../../core/citations/cite.js';
export { autoCite } from '../../core/citations/auto-cite.js';
export { locate } from '../../core/citations/locate.js';

export function openTree(workspace: Workspace, search?: Search): WorkTree {
  const { root, repository } = workspace.requireProject();
  return new WorkTree(root, codeIndexOf(root, repository), search);
}

const names = new WeakMap<Project, ProjectNames>();

export function namesIn(project: Project): ProjectNames {
  if (!names.has(project)) names.set(project, new ProjectNames(project.root, project.repository));
  return names.get(project)!;
}
