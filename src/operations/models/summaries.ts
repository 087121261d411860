import type { Store } from '../../core/store/store.js';
import { enqueueJob } from '../jobs/enqueue.js';
import type { Workspace } from '../workspace/workspace.js';

const TURNS_PER_SUMMARY = 12;
/** Most clients never say that a conversation is over, so what is left is summarized after a while. */
const WAIT_MS = 15 * 60_000;

/** The state that holds the row number of a conversation's last summarized turn. */
export const cursorName = (session: string): string => `summarized ${session}`;

/** A condition on `memories m`, with its values, for the turns that no summary covers yet. */
export const unsummarized = (store: Store, session: string): [string, ...unknown[]] => [
  `WHERE m.session = ? AND +m.kind = 'turn' AND m.seq > ?`,
  session,
  store.state<number>(cursorName(session)) ?? 0,
];

/** Asks for a summary of a conversation whose turns were just stored, if a summarizer is configured. */
export async function noteMilestone(
  workspace: Workspace,
  { session, ending }: { session: string; ending?: boolean },
): Promise<void> {
  if (workspace.settings.summarizer === 'none') return;
  const store = await workspace.existingStore('repo');
  if (!store) return;
  const [condition, ...values] = unsummarized(store, session);
  const turns = store.value<number>(`SELECT count(*) FROM memories m ${condition}`, ...values)!;
  if (turns === 0) return;
  const delayMs = ending || turns >= TURNS_PER_SUMMARY ? 0 : WAIT_MS;
  await enqueueJob(workspace, { kind: 'summarize', subject: session, delayMs, store });
}
