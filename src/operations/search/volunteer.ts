import { THE_SAME_POINT, withoutCopies } from '../../core/search/copies.js';
import { worthVolunteering } from '../../core/search/gate.js';
import type { Found } from '../../core/search/search.js';
import type { Workspace } from '../workspace/workspace.js';
import { deliver, type FoundResult } from './found.js';
import { type Question, retrieve, withStanding } from './retrieve.js';

/** Deep enough that what has been said already, and its copies, leave room for something new. */
const DEPTH = 40;

export interface Occasion extends Question {
  /** By default the `maxResults` setting. */
  limit?: number;
  /** The ids of memories that the model has seen already. Their near-copies are held back too. */
  exclude?: readonly string[];
  /** From -1 (only near-certain matches) through 0 to 1 (about as willing as recall). */
  leniency?: number;
}

/** Which of the memories that a search found are worth saying unasked, best first. Usually none. */
export async function volunteerAmong(
  workspace: Workspace,
  { hits, rarities, notes }: Found,
  occasion: Omit<Occasion, 'query'>,
): Promise<FoundResult[]> {
  const { limit = workspace.settings.maxResults, exclude = [], leniency = 0, now } = occasion;
  const ranked = await withStanding(workspace, worthVolunteering(hits, notes, leniency), now);
  const seen = new Set(exclude);
  const offered = ranked.filter((hit) => hit.volunteer);
  const unseen = withoutCopies(offered, offered.length, THE_SAME_POINT).filter(
    (hit) => ![hit, ...hit.copies].some(({ memory }) => seen.has(memory.id)),
  );
  return deliver(unseen.slice(0, limit), rarities);
}

export async function volunteer(workspace: Workspace, occasion: Occasion): Promise<FoundResult[]> {
  return volunteerAmong(workspace, (await retrieve(workspace, occasion)).find(DEPTH), occasion);
}
