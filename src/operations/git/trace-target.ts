import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findRepository, readCheckout, type Repository } from '../../adapters/git/layout.js';
import { type Trace, traceFile, traceLines } from '../../adapters/git/trace.js';
import type { Lines } from '../../core/citations/source.js';
import { toProjectPath } from '../../core/citations/work-tree.js';
import { TacitError } from '../../core/errors.js';
import { citePlace, openTree, parseReference } from '../standing/tree.js';
import { projectPath } from '../workspace/paths.js';
import type { Workspace } from '../workspace/workspace.js';

interface Target {
  path: string;
  lines?: Lines;
}

export interface Traced extends Trace {
  /** Where the commits are: in the project's repository, or in a submodule. */
  repository?: Repository;
}

/** Takes every form that a citation has. */
export function parseTarget(workspace: Workspace, written: string): Target {
  const isThere = (path: string): boolean =>
    existsSync(join(workspace.requireProject().root, projectPath(workspace, path)));
  const target = isThere(written) ? written : written.replaceAll('\\', '/');
  if (isThere(target)) return { path: projectPath(workspace, target) };
  const { path, lines, symbol } = parseReference(target);
  if (symbol !== undefined) {
    const anchor = citePlace(target, openTree(workspace), workspace.cwd);
    return { path: anchor.path, lines: { start: anchor.start!, end: anchor.end! } };
  }
  if (lines && (lines.start < 1 || lines.end < lines.start))
    throw new TacitError('invalid_input', 'Lines count from 1, and a range runs forward, as in src/auth.ts:10-24.');
  return { path: projectPath(workspace, path), lines };
}

export async function traceTarget(workspace: Workspace, { path, lines }: Target): Promise<Traced> {
  const { root, repository: own } = workspace.requireProject();
  const stats = statSync(join(root, path), { throwIfNoEntry: false });
  if (lines && !stats?.isFile())
    throw new TacitError('not_found', `There is no file ${path}, so it has no lines to trace.`);
  const submodule = path ? findRepository(dirname(join(root, path)), root) : undefined;
  const repository = submodule ?? own;
  const prefix = submodule ? `${toProjectPath(root, submodule.root)}/` : '';
  const inner = path.slice(prefix.length);
  const hasHistory = repository && (await readCheckout(repository)).commit;
  const { shas, names } = hasHistory
    ? await traceFile(repository, inner, stats?.isDirectory() ?? false)
    : { shas: [], names: [inner] };
  if (!stats && !shas.length) throw new TacitError('not_found', `There is no ${path}, now or in the history.`);
  return {
    repository,
    shas: hasHistory && lines ? await traceLines(repository, inner, lines) : shas,
    names: names.map((name) => prefix + name),
  };
}
