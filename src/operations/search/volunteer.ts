import { THE_SAME_POINT, withoutCopies } from '../../core/search/copies.js';
import { worthVolunteering } from '../../core/search/gate.js';
import type { Found } from '../../core/search/search.js';
import type { Workspace } from '../workspace/workspace.js';
import { deliver, type FoundResult } from './found.js';
import { withStanding } from './retrieve.js';

export interface Occasion {
  limit: number;
  /** From -1 (only near-certain matches) through 0 to 1 (about as willing as recall). */
  leniency: number;
  now?: number;
}

/** Which of the memories that a search found are worth saying unasked, best first. Usually none. */
export async function volunteerAmong(
  workspace: Workspace,
  { hits, rarities, notes, aimless }: Found,
  { limit, leniency, now }: Occasion,
): Promise<FoundResult[]> {
  if (aimless) return [];
  const ranked = await withStanding(workspace, worthVolunteering(hits, notes, leniency), now);
  const offered = ranked.filter((hit) => hit.volunteer);
  return deliver(withoutCopies(offered, offered.length, THE_SAME_POINT).slice(0, limit), rarities);
}
