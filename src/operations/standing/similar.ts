import type { Held } from '../../core/store/memories.js';
import type { Result } from '../results.js';
import type { Workspace } from '../workspace/workspace.js';

/** The existing memories that a new one may duplicate or contradict. */
export function similarTo(_workspace: Workspace, _saved: Held): Promise<Result[]> {
  return Promise.resolve([]);
}
