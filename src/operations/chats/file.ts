import type { FileEvent, Injection } from '../../core/chats/chat.js';
import { heldBy } from '../../core/chats/injections.js';
import { renderForModel } from '../../core/render/for-model.js';
import { filterCondition } from '../../core/search/filters.js';
import { IS_CURRENT, selectHeld } from '../../core/store/memories.js';
import { assess } from '../standing/assess.js';
import type { Workspace } from '../workspace/workspace.js';
import { inject, MAX_HOOK_TOKENS, SILENCE } from './inject.js';
import { filesInProject } from './project-files.js';

const MOST_FILES = 20;
const MOST_CANDIDATES = 30;

/** When the agent reads or edits files: the memories that cite them. */
export async function recallForFiles(workspace: Workspace, { files, ...chat }: FileEvent): Promise<Injection> {
  const { enabled, eagerness, maxResults, tokenBudget } = workspace.settings;
  const store = enabled && eagerness !== 'off' && (await workspace.existingStore('repo'));
  if (!store) return SILENCE;
  const paths = filesInProject(workspace, files.slice(0, MOST_FILES));
  const citing = paths.flatMap((file) => {
    const { sql, values } = filterCondition({ file, session: chat.session });
    const clauses = `WHERE ${sql} AND m.citations IS NOT NULL AND ${IS_CURRENT} ORDER BY m.seq DESC LIMIT ${MOST_CANDIDATES}`;
    return selectHeld([store], clauses, ...values);
  });
  const held = heldBy([store], chat.session);
  const fresh = citing.filter(({ memory }) => !held.has(memory.id) && held.add(memory.id));
  const results = (await assess(workspace, fresh))
    .filter(({ volunteer }) => volunteer)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, maxResults)
    .map(({ result }) => result);
  if (results.length === 0) return SILENCE;
  const { text, cards } = renderForModel(results, Math.min(tokenBudget, MAX_HOOK_TOKENS));
  return inject(workspace, { ...chat, event: 'file' }, { text, results: results.slice(0, cards.length) });
}
