import { isCapturedTurn, matchChats } from '../../core/chats/match.js';
import { asksAboutThePast, isSmallTalk } from '../../core/chats/small-talk.js';
import { withoutInjected, withoutMiddle } from '../../core/chats/turns.js';
import { type Rendered, renderForModel } from '../../core/render/for-model.js';
import { estimateTokens } from '../../core/render/text.js';
import type { Held } from '../../core/store/memories.js';
import type { Result } from '../results.js';
import type { FoundResult } from '../search/found.js';
import { retrieve } from '../search/retrieve.js';
import { volunteerAmong } from '../search/volunteer.js';
import type { Workspace } from '../workspace/workspace.js';
import { addsTo, idsIn, type Subject, subjectsOf, tell } from './subjects.js';

const MAX_QUERY_CHARACTERS = 8000;
const DEPTH = 40;
const LENIENCY = { off: 0, low: -0.4, normal: 0, high: 0.4, cue: 0.5 };
/** The evidence that a conversation needs, how far full leniency lowers that, and how far it may trail the best. */
const CHAT_GATE = { bar: 0.43, leeway: 0.16, gap: 0.12 };
/** What the frame around all memories takes, and that around each. */
const [FRAME_TOKENS, CARD_TOKENS] = [60, 35];
/** The share of the room left that a subject may take when others follow it. */
const LEADING_SHARE = 0.7;

export interface Occasion {
  query: string;
  /** In tokens. By default the `tokenBudget` setting. */
  budget?: number;
  now?: number;
  /** The ids of the memories that the model has been given already. */
  held?: ReadonlySet<string>;
}

export interface Relevant extends Rendered {
  /** One for each card. */
  results: Result[];
  /** The ids of the results and of what they stand for: near-copies, and the other turns of a conversation. */
  held: string[];
}

/** The two kinds are not ranked on one scale, so they take turns. */
function alternate(notes: FoundResult[], subjects: Subject[]): (FoundResult | Subject)[] {
  const length = Math.max(notes.length, subjects.length);
  return Array.from({ length }, (_, at) => [notes[at], subjects[at]])
    .flat()
    .filter((item) => item !== undefined);
}

function render(items: (FoundResult | Subject)[], budget: number, now?: number): Relevant {
  const subjects = items.filter((item) => Array.isArray(item));
  const share = budget / items.length;
  let room = budget - FRAME_TOKENS;
  for (const item of items)
    room -= CARD_TOKENS + (Array.isArray(item) ? 0 : Math.min(share, estimateTokens(item.text)));
  const results = items.map((item) => {
    if (!Array.isArray(item)) return item;
    const told = tell(item, item === subjects.at(-1) ? room : room * LEADING_SHARE, now);
    room -= estimateTokens(told.text);
    return told;
  });
  const worded = results.filter(({ text }) => text !== '');
  const rendered = renderForModel(worded, budget, now);
  const shown = worded.slice(0, rendered.cards.length);
  const held = items
    .filter((_, at) => shown.includes(results[at]!))
    .flatMap((item) => (Array.isArray(item) ? idsIn(item) : [item.id, ...(item.copies ?? [])]));
  return { ...rendered, results: shown, held };
}

/** What a prompt hook injects: the memories that pass the gate, and what matching conversations concluded. */
export async function relevantTo(workspace: Workspace, occasion: Occasion): Promise<Relevant> {
  const { maxResults: limit, tokenBudget, eagerness } = workspace.settings;
  const { budget = tokenBudget, now, held = new Set<string>() } = occasion;
  const query = withoutMiddle(withoutInjected(occasion.query), MAX_QUERY_CHARACTERS);
  if (isSmallTalk(query)) return render([], budget);
  const leniency = LENIENCY[eagerness] + (asksAboutThePast(query) ? LENIENCY.cue : 0);
  const question = { query, now, excludeSession: workspace.caller.session };
  const { find, vectors } = await retrieve(workspace, question);
  const found = find(DEPTH);
  if (found.aimless && !asksAboutThePast(query)) return render([], budget);

  // What was distilled from this conversation is still in it.
  const isOwn = ({ memory }: Held): boolean =>
    memory.author === 'auto' &&
    memory.scope === 'repo' &&
    memory.session !== undefined &&
    memory.session === question.excludeSession;
  const hits = found.hits.filter((hit) => !isCapturedTurn(hit) && !isOwn(hit));
  const notes = await volunteerAmong(workspace, { ...found, hits }, { limit, leniency, now });
  const bar = CHAT_GATE.bar - leniency * CHAT_GATE.leeway;
  const matches = matchChats(found, vectors, { bar, except: question.excludeSession });
  const chats = matches.filter(({ evidence }) => evidence >= matches[0]!.evidence - CHAT_GATE.gap).slice(0, limit);
  // What was given before is dropped only now, so that asking again does not bring up the next best.
  const known = new Set([...held, ...notes.flatMap(({ id, copies = [] }) => [id, ...copies])]);
  const untold = chats.filter(({ memory }) => !held.has(memory.id));
  const subjects = (await subjectsOf(workspace, untold, question)).filter((subject) => addsTo(subject, known));
  const told = new Set([...held, ...subjects.flatMap(idsIn)]);
  const fresh = notes.filter(({ id, copies = [] }) => !told.has(id) && !copies.some((copy) => held.has(copy)));
  return render(alternate(fresh, subjects).slice(0, limit), budget, now);
}
