import * as z from 'zod/mini';
import { TacitError } from '../../core/errors.js';
import { isRebuildQuicker, rebuildKeywords } from '../../core/search/indexes.js';
import { IS_PINNED } from '../../core/store/event-queries.js';
import { memoriesAt } from '../../core/store/memories.js';
import { removeMemories } from '../../core/store/remove.js';
import { DAY } from '../../core/time.js';
import type { Store } from '../../core/store/store.js';
import { wholeNumber } from '../../core/validate.js';
import { defineOperation } from '../operation.js';
import { storeChoice } from '../store-choice.js';

const BATCH = 2000;

/** What somebody chose to save, or has since confirmed, as opposed to what was captured or imported. */
const IS_HAND_SAVED = `(m.author IN ('user', 'agent', 'teammate') OR m.status = 'record' OR m.kind IN ('task', 'file')
  OR m.id IN (SELECT memory FROM events WHERE type = 'confirm' AND author IN ('user', 'agent')))`;

const input = z.strictObject({
  ...storeChoice,
  /** Remove what is older than so many days. */
  days: z.optional(wholeNumber(0, 100_000)),
  /** Remove the oldest until so many memories are left. */
  max: z.optional(wholeNumber(0, 1e9)),
  includePinned: z.optional(z.boolean()),
  includeSaved: z.optional(z.boolean()),
  dryRun: z.optional(z.boolean()),
});

type Row = { seq: number; kind: string };

function choose(
  store: Store,
  total: number,
  { days, max, includePinned, includeSaved }: z.output<typeof input>,
): Row[] {
  const spared = [includePinned ? 'false' : IS_PINNED, includeSaved ? 'false' : IS_HAND_SAVED].join(' OR ');
  const oldest = store.all<Row>(
    `SELECT seq, kind FROM memories m WHERE time <= ? AND (${spared}) IS NOT true ORDER BY time, seq LIMIT ?`,
    days === undefined ? Number.MAX_SAFE_INTEGER : Date.now() - days * DAY,
    max === undefined ? -1 : Math.max(0, total - max),
  );
  // Without its correction, a memory that stays would count as true again.
  const chosen = new Set(oldest.map(({ seq }) => seq));
  const corrections = store.all<{ seq: number; target: number }>(
    'SELECT r.seq, m.seq AS target FROM replacements r JOIN memories m ON m.id = r.target OR m.ref = r.target ORDER BY m.time, m.seq',
  );
  for (const { seq, target } of corrections) if (!chosen.has(target)) chosen.delete(seq);
  return oldest.filter(({ seq }) => chosen.has(seq));
}

function remove(store: Store, rows: readonly Row[], rebuildFollows: boolean): void {
  store.write(() => {
    const memories = memoriesAt(
      store,
      rows.map(({ seq }) => seq),
    );
    const captured = memories.filter(({ kind, tags }) => kind === 'commit' || tags.includes('pull-request'));
    for (const { ref } of captured) if (ref) store.run('INSERT OR IGNORE INTO pruned_commits VALUES (?)', ref);
    removeMemories(store, memories, rebuildFollows);
  });
}

export const prune = defineOperation({
  summary: 'Remove old memories, sparing the pinned and the hand-saved',
  effect: 'guarded',
  input,
  output: () => z.object({ pruned: z.int(), kept: z.int(), kinds: z.record(z.string(), z.int()), dryRun: z.boolean() }),
  async run(workspace, request) {
    const { scope, days, max, dryRun = false } = request;
    if ((days === undefined) === (max === undefined))
      throw new TacitError('invalid_input', 'Give either `days` or `max`.', {
        hint: 'For example: tacit prune --days 365',
      });
    if (scope === 'repo') workspace.requireProject();
    const store = await workspace.existingStore(scope);
    if (!store) return { pruned: 0, kept: 0, kinds: {}, dryRun };
    const total = store.value<number>('SELECT count(*) FROM memories')!;
    const rows = choose(store, total, request);
    const kinds: Record<string, number> = {};
    for (const { kind } of rows) kinds[kind] = (kinds[kind] ?? 0) + 1;
    const rebuild = !dryRun && isRebuildQuicker(store, rows.length);
    for (let done = 0; !dryRun && done < rows.length; done += BATCH) {
      workspace.progress({ label: 'Pruning', done, total: rows.length });
      remove(store, rows.slice(done, done + BATCH), rebuild);
    }
    if (rebuild) rebuildKeywords(store);
    return { pruned: rows.length, kept: total - rows.length, kinds, dryRun };
  },
});
