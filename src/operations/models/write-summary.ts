import type { StoredMemory } from '../../core/memory/memory.js';
import type { MemoryRecord } from '../../core/memory/record.js';
import { summaryText } from '../../core/memory/summary.js';
import { IS_CURRENT, memoriesAt, selectMemories } from '../../core/store/memories.js';
import { DAY } from '../../core/time.js';
import { summarize } from '../../core/summaries/summarize.js';
import { isEmpty, type Summary } from '../../core/summaries/summary.js';
import type { JobHandler } from '../jobs/handlers.js';
import { saveMemories } from '../memory/write.js';
import { cursorName, unsummarized } from './summaries.js';
import { spendAttempt, summarizerOf } from './summarizer.js';

const TIMEOUT_MS = 5 * 60_000;
const MOST_TURNS = 200;
const MOST_FILES = 20;
const OWN_SUMMARY = `WHERE m.session = ? AND +m.kind = 'summary' AND m.details ->> 'summarizer' IS NOT NULL AND ${IS_CURRENT}
  ORDER BY m.seq DESC LIMIT 1`;

/** Folds a conversation's new turns into its summary, which replaces the one before. */
export const writeSummary: JobHandler = async (workspace, { store, subject: session, signal, editorModel }) => {
  const [condition, ...values] = unsummarized(store, session);
  const turns = selectMemories(store, `${condition} ORDER BY m.seq LIMIT ${MOST_TURNS + 1}`, ...values);
  const model = turns.length > 0 && (await summarizerOf(workspace, editorModel));
  if (!model) return undefined;
  if (!spendAttempt(await workspace.storeFor('user'), workspace.settings.summariesPerDay)) {
    return { until: Date.now() + DAY - (Date.now() % DAY), reason: "Today's `summariesPerDay` are used up." };
  }
  const [previous] = selectMemories(store, OWN_SUMMARY, session);
  const { summary, covered } = await summarize(model, {
    turns: turns.slice(0, MOST_TURNS),
    previous: previous?.text,
    memoryInstructions: workspace.settings.memoryInstructions,
    signal: AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]),
  });
  signal.throwIfAborted();
  const read = turns.slice(0, covered);
  // What was forgotten while the model was writing must not come back in its summary.
  const sources = [...read, ...(previous ? [previous] : [])].map(({ seq }) => seq);
  if (memoriesAt(store, sources).length < sources.length) return { until: Date.now() };
  const advance = (): void => store.setState(cursorName(session), read.at(-1)!.seq);
  if (isEmpty(summary)) advance();
  else
    await saveMemories(workspace, [recordOf(summary, model.name, read, previous)], {
      citeMentions: true,
      alongside: advance,
    });
  return covered < turns.length ? { until: Date.now() } : undefined;
};

function recordOf(summary: Summary, summarizer: string, turns: StoredMemory[], previous?: StoredMemory): MemoryRecord {
  const { id, time, session, branch, commit, task } = turns.at(-1)!;
  const files = new Set([...(previous?.files ?? []), ...turns.flatMap((turn) => turn.files)]);
  return {
    ref: `summary:${id}`,
    kind: 'summary',
    title: summary.topic,
    text: summaryText(summary),
    details: { ...summary, summarizer },
    files: [...files].slice(-MOST_FILES),
    replaces: previous?.id,
    ...{ time, session, branch, commit, task },
  };
}
