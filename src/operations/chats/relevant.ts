import { asksAboutThePast, isSmallTalk } from '../../core/chats/small-talk.js';
import { withoutInjected, withoutMiddle } from '../../core/chats/turns.js';
import { type Rendered, renderForModel } from '../../core/render/for-model.js';
import type { Result } from '../results.js';
import { volunteer } from '../search/volunteer.js';
import type { Workspace } from '../workspace/workspace.js';

const MAX_QUERY_CHARACTERS = 8000;
const LENIENCY = { off: 0, low: -0.4, normal: 0, high: 0.4, cue: 0.5 };

export interface Relevant extends Rendered {
  results: Result[];
  alsoHeld: string[];
}

export async function relevantTo(
  workspace: Workspace,
  {
    query: prompt,
    budget = workspace.settings.tokenBudget,
    now,
    held = new Set(),
  }: { query: string; budget?: number; now?: number; held?: ReadonlySet<string> },
): Promise<Relevant> {
  const query = withoutMiddle(withoutInjected(prompt), MAX_QUERY_CHARACTERS);
  const leniency = LENIENCY[workspace.settings.eagerness] + (asksAboutThePast(query) ? LENIENCY.cue : 0);
  const found = isSmallTalk(query)
    ? []
    : await volunteer(workspace, { query, leniency, now, excludeSession: workspace.caller.session });
  const results = found.filter(({ id, copies = [] }) => ![id, ...copies].some((each) => held.has(each)));
  const rendered = renderForModel(results, budget, now);
  return {
    ...rendered,
    results: results.slice(0, rendered.cards.length),
    alsoHeld: results.flatMap(({ copies = [] }) => copies),
  };
}
