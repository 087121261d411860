// What the sections of the context packet are drawn from.
import { conclude } from '../../core/chats/conclusion.js';
import { type Card, fitCards } from '../../core/render/for-model.js';
import { relationOf, statementOf } from '../../core/search/statement.js';
import { IS_PINNED } from '../../core/store/event-queries.js';
import { type Held, IS_CURRENT, newestFirst, selectHeld } from '../../core/store/memories.js';
import type { Store } from '../../core/store/store.js';
import { threadOf } from '../chats/threads.js';
import type { Result } from '../results.js';
import { assess } from '../standing/assess.js';
import { isNextStep, notesOf } from '../tasks/show.js';
import type { Workspace } from '../workspace/workspace.js';

export interface Item {
  result: Result;
  card: Card;
}

const CARD_TOKENS = 1500;
const HAND_OFF_TOKENS = 110;
const CANDIDATES = { pinned: 200, notes: 12, preferences: 30, recent: 5 };

export class Sources {
  constructor(
    private readonly workspace: Workspace,
    private readonly stores: readonly Store[],
    private readonly now: number,
  ) {}

  /** A pinned memory is shown whatever its standing, with its labels. */
  async #items(held: readonly Held[], textOf?: (result: Result) => string): Promise<Item[]> {
    return (await assess(this.workspace, held, this.now))
      .filter(({ result, volunteer }) => volunteer || (result.pinned && result.status !== 'superseded'))
      .map(({ result }) => {
        const labels = result.labels.filter((label) => label !== 'pinned');
        const shown = { ...result, labels, ...(textOf && { title: undefined, text: textOf(result) }) };
        return { result, card: fitCards([shown], CARD_TOKENS, this.now)[0]! };
      });
  }

  #newest(stores: readonly Store[], condition: string, limit: number, ...values: unknown[]): Held[] {
    const clauses = `WHERE ${condition} AND (m.scope <> 'session' OR m.session = ?) AND ${IS_CURRENT} ORDER BY m.time DESC, m.seq DESC LIMIT ?`;
    return selectHeld(stores, clauses, ...values, this.workspace.caller.session ?? '', limit)
      .sort(newestFirst)
      .slice(0, limit);
  }

  pinned(): Promise<Item[]> {
    // The pins are found first, or SQLite would walk every memory in order of time.
    const pins = (store: Store) => store.column<number>(`SELECT seq FROM memories m WHERE ${IS_PINNED}`);
    const among = 'm.seq IN (SELECT value FROM json_each(?))';
    return this.#items(
      this.stores.flatMap((store) => this.#newest([store], among, CANDIDATES.pinned, JSON.stringify(pins(store)))),
    );
  }

  async taskNotes(task: Held | undefined): Promise<{ notes: Item[]; nextSteps: Item[] }> {
    const items = await this.#items(task ? notesOf(this.workspace, task, CANDIDATES.notes) : []);
    return {
      notes: items.filter(({ result }) => !isNextStep(result)),
      nextSteps: items.filter(({ result }) => isNextStep(result)),
    };
  }

  /** One rule in many wordings takes one place, and of two that disagree the newer does. */
  async preferences(): Promise<Item[]> {
    const held = this.#newest(this.stores, `m.kind = 'preference'`, CANDIDATES.preferences);
    const items = (await this.#items(held)).map((item) => ({ ...item, statement: statementOf(item.result.text) }));
    return items.filter(
      ({ statement }, at) => !items.slice(0, at).some((newer) => relationOf(statement, newer.statement)),
    );
  }

  /** The summary of the last conversation or, if it has none, what its last turns settled. */
  async handOff(store: Store): Promise<Item[]> {
    const elsewhere = [`m.kind = ? AND m.session IS NOT ?`, 1] as const;
    const own = this.workspace.caller.session ?? '';
    const [summary] = this.#newest([store], ...elsewhere, 'summary', own);
    const [turn] = this.#newest([store], ...elsewhere, 'turn', own);
    const session = turn?.memory.session;
    const isCovered = summary && (!turn || summary.memory.session === session || newestFirst(summary, turn) < 0);
    if (isCovered || !turn || !session) return this.#items(summary ? [summary] : [], handOffText);
    const thread = await threadOf(this.workspace, turn, { query: '', now: this.now });
    const settled = thread && conclude(thread.turns, HAND_OFF_TOKENS, thread.withdrawn);
    if (!settled) return this.#items(summary ? [summary] : [], handOffText);
    const items = await this.#items([turn], () => settled);
    return items.map(({ result, card }) => ({ result, card: { ...card, source: 'chat' } }));
  }

  /** Of a commit, only the subject. A plain note counts only if a person saved it. */
  async recentWork(store: Store): Promise<Item[]> {
    const newest = (kind: string): Held[] => this.#newest([store], 'm.kind = ?', CANDIDATES.recent, kind);
    const held = [
      ...['commit', 'decision', 'bug'].flatMap(newest),
      ...['context', 'pattern'].flatMap(newest).filter(({ memory }) => memory.author === 'user'),
    ];
    return this.#items(held.sort(newestFirst).slice(0, CANDIDATES.recent), ({ title, text }) => title ?? text);
  }
}

/** What is still to do comes before what was done, since a long summary is cut at its end. */
function handOffText({ title, text, details = {} }: Result): string {
  const points = (label: string, field: string): string[] => {
    const items = details[field];
    return Array.isArray(items) && items.length
      ? [`${label}: ${items.filter((item) => typeof item === 'string').join('; ')}`]
      : [];
  };
  const parts = [...points('Next', 'nextSteps'), ...points('Open', 'openQuestions'), ...points('Decided', 'decisions')];
  return title && parts.length ? [title, ...parts].join(' | ') : text;
}
