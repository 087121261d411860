import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { SpokenTurn } from '../../../src/core/summaries/summarize.js';
import type { Folder } from '../engine.js';

/** What each response carries, from which the next request rebuilds the conversation. */
export interface Memo {
  session: string;
  folder?: Folder;
  /** What the response adds to the conversation: without the list of memories, and nothing for a mere command. */
  turns: SpokenTurn[];
}

export function threadOf({ history }: vscode.ChatContext): Memo {
  const memos = history.flatMap((turn) =>
    turn instanceof vscode.ChatResponseTurn && turn.result.metadata?.turns ? [turn.result.metadata as Memo] : [],
  );
  const { session = randomUUID(), folder } = memos.at(-1) ?? {};
  return { session, folder, turns: memos.filter((memo) => memo.session === session).flatMap(({ turns }) => turns) };
}

/** One request to the participant. */
export interface Exchange {
  request: vscode.ChatRequest;
  stream: vscode.ChatResponseStream;
  token: vscode.CancellationToken;
  thread: Memo & { folder: Folder };
}
