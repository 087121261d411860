import { IS_CURRENT, newestFirst, selectHeld } from '../../core/store/memories.js';
import { noteUse } from '../../core/standing/expiry.js';
import type { Result } from '../results.js';
import type { Workspace } from '../workspace/workspace.js';
import { assess } from './assess.js';

const MOST_CHECKED = 20;

/**
 * The memories that cite a file and may be volunteered, best first, for an agent that has just opened it. One indexed
 * query when there are none. `path` is from the project's root; `exclude` holds the ids of memories already shown.
 */
export async function volunteerForFile(
  workspace: Workspace,
  path: string,
  { limit = 3, exclude = [] }: { limit?: number; exclude?: readonly string[] } = {},
): Promise<Result[]> {
  const clauses = `JOIN cited_files f ON f.seq = m.seq WHERE f.path = ? AND ${IS_CURRENT}
    AND (m.scope <> 'session' OR m.session IS ?) AND m.id NOT IN (SELECT value FROM json_each(?))
    ORDER BY m.seq DESC LIMIT ${MOST_CHECKED}`;
  const values = [path, workspace.caller.session ?? null, JSON.stringify(exclude)];
  const held = selectHeld(await workspace.stores(), clauses, ...values).sort(newestFirst);
  const offered = (await assess(workspace, held))
    .filter(({ volunteer, result }) => volunteer && result.citations.some((place) => place.path === path))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, limit)
    .map(({ result }) => result);
  noteUse(held.filter(({ memory }) => offered.some(({ id }) => id === memory.id)));
  return offered;
}
