import { INSTRUCTIONS_TEMPLATE } from '../../adapters/agents/instructions-template.js';
import { escapeDelimiters, fitCards, renderCard, wrapForModel } from '../../core/render/for-model.js';
import { IS_PINNED } from '../../core/store/event-queries.js';
import { IS_CURRENT, selectHeld } from '../../core/store/memories.js';
import type { Result } from '../results.js';
import { assess } from '../standing/assess.js';
import type { Workspace } from '../workspace/workspace.js';

const MOST_MEMORIES = 15;

const LASTING = `WHERE m.scope = 'repo' AND ${IS_CURRENT}
  AND (m.kind IN ('decision', 'pattern', 'preference', 'bug', 'context') OR ${IS_PINNED})
  ORDER BY ${IS_PINNED} DESC, m.status = 'record' DESC, m.kind = 'context', m.time DESC, m.seq DESC LIMIT ${MOST_MEMORIES * 3}`;

/** Only the project's own: the file may be committed, and user memory belongs to no one repository. */
async function topMemories(workspace: Workspace): Promise<Result[]> {
  const store = workspace.settings.enabled ? await workspace.existingStore('repo') : undefined;
  const assessed = store ? await assess(workspace, selectHeld([store], LASTING)) : [];
  return assessed.flatMap(({ result, volunteer }) => (volunteer ? result : [])).slice(0, MOST_MEMORIES);
}

/** In a code block, stored text is not Markdown, and an `@path` in it does not make an agent load that file. */
function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}text\n${text}\n${fence}`;
}

export async function instructionBlock(workspace: Workspace): Promise<string> {
  const { tokenBudget, memoryInstructions } = workspace.settings;
  const memories = await topMemories(workspace);
  // A date in place of an age, so that the file changes only when the memory does.
  const cards = fitCards(memories, tokenBudget).map((card, index) =>
    renderCard({ ...card, age: `from ${memories[index]!.time.slice(0, 10)}` }),
  );
  const own =
    memoryInstructions.trim() &&
    `The user's own instructions for this memory: ${escapeDelimiters(memoryInstructions.trim())}`;
  return [INSTRUCTIONS_TEMPLATE, own, cards.length && fenced(wrapForModel(cards.join('\n')))]
    .filter(Boolean)
    .join('\n\n');
}
