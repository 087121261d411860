import type { Transcript } from '../../core/chats/chat.js';
import { type Cursor, cursorOf, moveCursor } from '../../core/chats/cursors.js';
import { distil } from '../../core/chats/distil.js';
import { addDistillate } from '../../core/chats/distillates.js';
import { TURN_REF } from '../../core/chats/retention.js';
import { type CapturedTurn, turnsToKeep } from '../../core/chats/turns.js';
import { derivedId } from '../../core/memory/ids.js';
import type { Draft } from '../../core/memory/record.js';
import type { Store } from '../../core/store/store.js';
import type { Origin } from '../git/origin.js';
import { draftMemory, storeDrafts } from '../memory/write.js';
import type { Workspace } from '../workspace/workspace.js';
import { filesInProject } from './project-files.js';

export interface Captured {
  turns: number;
  /** Distilled and saved. */
  memories: number;
  /** Distilled and waiting for confirmation. */
  waiting: number;
}

export const NOTHING_CAPTURED: Captured = { turns: 0, memories: 0, waiting: 0 };

const START: Cursor = { offset: 0, ignoring: false };

/** Rolls a capture back when another process has taken in the same transcript meanwhile. */
class Overtaken extends Error {}

function draftTurn(workspace: Workspace, turn: CapturedTurn, origin: Origin): Promise<Draft> {
  const time = new Date(turn.time ?? NaN);
  return draftMemory(workspace, {
    ...origin,
    ref: TURN_REF + derivedId(origin.session ?? '', turn.id, turn.role, turn.opening),
    kind: 'turn',
    author: 'auto',
    speaker: turn.role,
    text: turn.text,
    files: filesInProject(workspace, turn.files),
    time: Number.isNaN(time.getTime()) ? undefined : time.toISOString(),
  });
}

const isNew = (store: Store, { id }: Draft): boolean =>
  !store.value('SELECT 1 FROM memories WHERE id = @id UNION ALL SELECT 1 FROM tombstones WHERE id = @id', { id });

interface Finding {
  turn: Draft;
  draft: Draft;
  waiting: boolean;
}

async function distilTurns(workspace: Workspace, turns: readonly Draft[]): Promise<Finding[]> {
  const mode = workspace.settings.distil;
  const findings: Finding[] = [];
  for (const turn of mode === 'off' ? [] : turns) {
    const { text, time, branch, commit, task, session, speaker } = turn;
    for (const found of distil({ role: speaker === 'user' ? 'user' : 'assistant', text })) {
      // User scope reaches every project, so no chat may write to it unseen.
      const waiting = found.scope === 'user' || mode === 'confirm';
      const record = { ...found, author: 'auto', time, branch, commit, task, session };
      findings.push({ turn, waiting, draft: await draftMemory(workspace, record, { citeMentions: !waiting }) });
    }
  }
  return findings;
}

/** Stores turns, what is distilled from them, and the new cursor, in one transaction. */
async function storeTurns(workspace: Workspace, turns: Draft[], advance: (store: Store) => void): Promise<Captured> {
  const findings = await distilTurns(workspace, turns);
  const memories = findings.filter(({ waiting }) => !waiting).map(({ draft }) => draft);
  const saved = await storeDrafts(workspace, [...turns, ...memories], {
    alongside(store) {
      advance(store);
      for (const { turn, draft, waiting } of findings) addDistillate(store, turn.id, draft, waiting);
    },
  });
  const added = saved.slice(turns.length).filter(({ outcome }) => outcome === 'saved');
  return { turns: turns.length, memories: added.length, waiting: findings.length - memories.length };
}

/** Takes in what a transcript has gained since it was last read. Safe to repeat, and to run twice at once. */
export async function captureTranscript(
  workspace: Workspace,
  transcript: Transcript,
  { origin, again = false }: { origin?: Origin; again?: boolean },
): Promise<Captured> {
  const { session } = transcript;
  const saved = cursorOf(await workspace.existingStore('repo'), session);
  const from = again ? START : (saved ?? cursorOf(await workspace.existingStore('user'), session) ?? START);
  const { messages, offset } = await transcript.read(from.offset);
  if (messages.length === 0) return NOTHING_CAPTURED;
  const { turns, ignoring } = turnsToKeep(messages, workspace.settings.chatIgnore, from.ignoring);
  const drafts = await Promise.all(turns.map((turn) => draftTurn(workspace, turn, { ...origin, session })));
  const store = await workspace.storeFor('repo');
  const fresh = drafts.filter((draft) => isNew(store, draft));
  const advance = (locked: Store): void => {
    if (cursorOf(locked, session)?.offset !== saved?.offset) throw new Overtaken();
    moveCursor(locked, session, { offset, ignoring });
  };
  try {
    if (fresh.length > 0) return await storeTurns(workspace, fresh, advance);
    store.write(() => advance(store));
    return NOTHING_CAPTURED;
  } catch (error) {
    if (error instanceof Overtaken) return captureTranscript(workspace, transcript, { origin, again });
    throw error;
  }
}

/** Passes over what was said while capture is off, so that turning it on again does not reach back. */
export async function skipTranscript(workspace: Workspace, transcript: Transcript): Promise<void> {
  // A project that has no store is not given one for this.
  const store = (await workspace.existingStore('repo')) ?? (await workspace.storeFor('user'));
  const { offset } = await transcript.read(cursorOf(store, transcript.session)?.offset ?? 0);
  moveCursor(store, transcript.session, { offset, ignoring: true });
}
