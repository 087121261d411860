import { appendFileSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import data from '../data/chats.json' with { type: 'json' };
import { runNode } from '../speed/timing.js';

const CLI = resolve('dist/cli.cjs');
const MINUTE = 60_000;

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
  #rows = 0;

  constructor() {
    for (const folder of [this.cwd, this.env.HOME!]) mkdirSync(folder);
  }

  tacit = (args: string[], input = ''): string => runNode(this, [CLI, ...args], input);

  /** Adds turns, the user's first, to a conversation's transcript, and gives its path. */
  write(session: string, turns: string[], time = Date.now()): string {
    const path = join(this.#folder, `${session}.jsonl`);
    for (const [at, text] of turns.entries()) {
      const type = at % 2 ? 'assistant' : 'user';
      const message = { role: type, content: [{ type: 'text', text }] };
      const row = { type, uuid: `row-${this.#rows++}`, timestamp: new Date(time + at * MINUTE), message };
      appendFileSync(path, `${JSON.stringify(row)}\n`);
    }
    return path;
  }

  /** What the hook gives to the model. */
  hook(event: string, session: string, fields: object): string {
    const payload = JSON.stringify({ session_id: session, cwd: this.cwd, ...fields });
    const reply = this.tacit(['hook', 'claude', event], payload);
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
