import { isNote } from '../../core/search/hit.js';
import { notesOnSubjectOf } from '../../core/search/subjects.js';
import { noteContradiction } from '../../core/standing/links.js';
import type { Held } from '../../core/store/memories.js';
import { writeIfFree } from '../../core/store/write-if-free.js';
import type { Result } from '../results.js';
import type { Workspace } from '../workspace/workspace.js';
import { resultsOf } from './assess.js';

const MOST_SHOWN = 3;

/** The existing memories that a new one may contradict or duplicate, in that order. */
export async function similarTo(workspace: Workspace, saved: Held): Promise<Result[]> {
  const { id, text, session, scope, status, replaces } = saved.memory;
  if (!isNote(saved.memory) || status === 'superseded') return [];
  const others = notesOnSubjectOf(await workspace.stores(), text)
    .filter(({ memory }) => memory.id !== id && !replaces.includes(memory.id))
    .filter(({ memory }) => memory.scope !== 'session' || memory.session === session)
    .sort((a, b) => Number(b.relation === 'conflict') - Number(a.relation === 'conflict'));
  // What holds for one conversation or one project casts no doubt on what holds more widely.
  const contradicted = others.filter(({ relation, memory }) => relation === 'conflict' && memory.scope === scope);
  if (contradicted.length > 0)
    writeIfFree(saved.store, () => contradicted.forEach((other) => noteContradiction(other, saved)));
  return (await resultsOf(workspace, others)).filter((result) => result.status !== 'superseded').slice(0, MOST_SHOWN);
}
