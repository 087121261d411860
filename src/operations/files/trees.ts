import { TacitError } from '../../core/errors.js';
import { type FilePath, isInside, ROOTS } from '../../core/files/paths.js';
import { FileTree, type MemoryFile } from '../../core/files/tree.js';
import { type Scope, SCOPES } from '../../core/memory/memory.js';
import { keepSessionAlive } from '../../core/store/sessions.js';
import type { Store } from '../../core/store/store.js';
import { afterSave } from '../models/after-save.js';
import type { Workspace } from '../workspace/workspace.js';

function treeIn(store: Store, { caller: { author, session } }: Workspace, scope: Scope): FileTree {
  if (scope !== 'session') return new FileTree(store, { scope, author });
  if (!session) {
    throw new TacitError('no_session', `${ROOTS.session}/ belongs to a conversation, and none is known.`, {
      hint: `Pass \`session\`, or use ${ROOTS.repo}/.`,
    });
  }
  keepSessionAlive(store, session);
  return new FileTree(store, { scope, session, author });
}

async function existingTree(workspace: Workspace, scope: Scope): Promise<FileTree | undefined> {
  if (scope === 'repo') workspace.requireProject();
  const store = await workspace.existingStore(scope === 'user' || !workspace.project ? 'user' : 'repo');
  return store && treeIn(store, workspace, scope);
}

export async function readFile(workspace: Workspace, { path, scope }: FilePath): Promise<MemoryFile | undefined> {
  return (await existingTree(workspace, scope))?.read(path);
}

/** The root also shows the project's files and the conversation's, where there is one. */
export async function filesUnder(workspace: Workspace, { path, scope }: FilePath): Promise<MemoryFile[]> {
  const available = { user: true, repo: workspace.project, session: workspace.caller.session };
  const files: MemoryFile[] = [];
  for (const each of SCOPES.filter((other) => other === scope || (isInside(ROOTS[other], path) && available[other]))) {
    files.push(...((await existingTree(workspace, each))?.under(path) ?? []));
  }
  return files.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** Reads and writes in one transaction, so that two agents' edits of a file both arrive. */
export async function changeFiles<T>(workspace: Workspace, scope: Scope, change: (tree: FileTree) => T): Promise<T> {
  const store = await workspace.storeFor(scope);
  const result = store.write(() => change(treeIn(store, workspace, scope)));
  await afterSave(workspace, store);
  return result;
}

export const noSuchFile = (path: string): TacitError =>
  new TacitError('not_found', `There is no memory file at ${path}.`, { hint: 'View /memories to see what there is.' });
