import type { FileEvent, Injection } from '../../core/chats/chat.js';
import { renderForModel } from '../../core/render/for-model.js';
import { noteUse } from '../../core/standing/expiry.js';
import { IS_CURRENT, selectHeld } from '../../core/store/memories.js';
import { assess } from '../standing/assess.js';
import type { Workspace } from '../workspace/workspace.js';
import { alreadyGiven, inject, MAX_HOOK_TOKENS, SILENCE } from './inject.js';
import { filesInProject } from './project-files.js';

const MOST_FILES = 50;
const MOST_CHECKED = 20;

const CITING = `WHERE m.seq IN (SELECT seq FROM cited_files WHERE path IN (SELECT value FROM json_each(?)))
  AND (m.scope <> 'session' OR m.session = ?) AND m.id NOT IN (SELECT value FROM json_each(?)) AND ${IS_CURRENT}
  ORDER BY m.seq DESC LIMIT ${MOST_CHECKED}`;

/** When the agent reads or edits files: the memories that cite them. */
export async function recallForFiles(workspace: Workspace, { files, ...chat }: FileEvent): Promise<Injection> {
  const { enabled, eagerness, maxResults, tokenBudget } = workspace.settings;
  const store = enabled && eagerness !== 'off' && (await workspace.existingStore('repo'));
  if (!store) return SILENCE;
  const paths = filesInProject(workspace, files.slice(0, MOST_FILES));
  const held = [...(await alreadyGiven(workspace, chat.session))];
  const citing = selectHeld([store], CITING, JSON.stringify(paths), chat.session, JSON.stringify(held));
  const offered = (await assess(workspace, citing))
    .filter(({ volunteer, result }) => volunteer && result.citations.some(({ path }) => paths.includes(path)))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, maxResults)
    .map(({ result }) => result);
  if (offered.length === 0) return SILENCE;
  const { text, cards } = renderForModel(offered, Math.min(tokenBudget, MAX_HOOK_TOKENS));
  const results = offered.slice(0, cards.length);
  noteUse(citing.filter(({ memory }) => results.some(({ id }) => id === memory.id)));
  return inject(workspace, { ...chat, event: 'file' }, { text, results });
}
