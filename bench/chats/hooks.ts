import { appendFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MINUTE } from '../../src/core/time.js';
import data from '../data/chats.json' with { type: 'json' };
import { CLI } from '../speed/built.js';
import { runHook, transcriptLine } from '../speed/claude-code.js';
import { runNode } from '../speed/timing.js';

/** Every chat of the data, with the amendments last. */
export const CHATS = [
  ...data.cases.map(({ chats }) => chats[0]!),
  ...data.otherChats,
  ...data.cases.flatMap(({ chats }) => chats.slice(1)),
];

/** A throwaway project, driven through the built command as Claude Code would drive it. */
export class HookedProject {
  readonly #folder = mkdtempSync(join(tmpdir(), 'tacit-bench-'));
  readonly cwd = join(this.#folder, 'project');
  readonly env: Record<string, string> = {
    PATH: process.env.PATH!,
    HOME: join(this.#folder, 'home'),
    TACIT_HOME: join(this.#folder, 'tacit'),
    TACIT_MODELS: process.env.TACIT_MODELS ?? join(tmpdir(), 'tacit-bench-models'),
    // A worker would compete with what is being measured; `tacit index` does its work.
    TACIT_WORKER: 'false',
  };

  constructor() {
    for (const folder of [this.cwd, this.env.HOME!]) mkdirSync(folder);
  }

  tacit = (args: string[], input = ''): string => runNode(this, [CLI, ...args], input);

  /** Adds turns, the user's first, to a conversation's transcript, and gives its path. */
  write(session: string, turns: string[], time = Date.now()): string {
    const path = join(this.#folder, `${session}.jsonl`);
    for (const [at, text] of turns.entries())
      appendFileSync(path, transcriptLine(at % 2 ? 'assistant' : 'user', text, new Date(time + at * MINUTE)));
    return path;
  }

  /** What the hook gives to the model. */
  hook(event: string, session: string, fields: object): string {
    const reply = runHook(this, event, session, fields);
    return reply && JSON.parse(reply).hookSpecificOutput.additionalContext;
  }

  /** Feeds the chats through the stop hook, two a day up to today. */
  capture(chats: string[][]): void {
    for (const [at, turns] of chats.entries()) {
      const time = Date.now() - (chats.length - at) * 12 * 60 * MINUTE;
      this.hook('stop', `chat-${at}`, { transcript_path: this.write(`chat-${at}`, turns, time) });
    }
  }

  remove(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }
}
