import { checkAccepted } from '../../adapters/git/history.js';
import type { Repository } from '../../adapters/git/layout.js';
import { markerFile } from '../../adapters/project/records.js';
import { stampOf } from '../../core/disk.js';
import { TacitError } from '../../core/errors.js';
import { derivedId, shortId } from '../../core/memory/ids.js';
import type { Store } from '../../core/store/store.js';
import type { Workspace } from '../workspace/workspace.js';

/** One clone of a project, and the store that all of its clones share. */
export interface Clone {
  id: string;
  repository: Repository;
  store: Store;
}

export function requireRepository(workspace: Workspace): Repository {
  const { repository, root } = workspace.requireProject();
  if (repository) return repository;
  throw new TacitError('invalid_input', `${root} is not in a git repository.`, {
    hint: 'Go to one, or run `git init`.',
  });
}

export async function openClone(workspace: Workspace): Promise<Clone> {
  const repository = requireRepository(workspace);
  if (!(await workspace.checkout()).commit) await checkAccepted(repository);
  const store = await workspace.storeFor('repo');
  // The marker is written once in each clone, and a rename leaves it as it is.
  return { id: shortId(derivedId(stampOf(markerFile(repository.commonDir)))), repository, store };
}
