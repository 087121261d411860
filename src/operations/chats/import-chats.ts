import { existsSync, realpathSync } from 'node:fs';
import * as z from 'zod/mini';
import { findTranscripts } from '../../adapters/agents/transcripts/find.js';
import { git } from '../../adapters/git/run.js';
import type { Project } from '../../adapters/project/find.js';
import { messageOf, TacitError } from '../../core/errors.js';
import { defineOperation } from '../operation.js';
import { captureTranscript } from './capture.js';

async function worktreesOf({ root, repository }: Project): Promise<string[]> {
  if (!repository) return [root];
  const listed = (await git(root, ['worktree', 'list', '--porcelain'])).match(/(?<=^worktree ).+/gm) ?? [];
  return [...new Set([root, ...listed.filter((path) => existsSync(path)).map((path) => realpathSync.native(path))])];
}

export const importChats = defineOperation({
  summary: "Take in this project's past conversations from every agent's transcripts",
  effect: 'write',
  local: true,
  input: z.strictObject({
    /** Read from the start, including what was passed over, cleared or aged out. What was forgotten stays so. */
    again: z.optional(z.boolean()),
  }),
  output: () =>
    z.object({
      transcripts: z.int(),
      turns: z.int(),
      memories: z.int(),
      waiting: z.int(),
      failed: z.array(z.object({ client: z.string(), session: z.string(), error: z.string() })),
    }),
  async run(workspace, { again }) {
    const roots = await worktreesOf(workspace.requireProject());
    const transcripts = findTranscripts(workspace.folders.home, workspace.env, roots);
    const filesOf = new Map<string, number>();
    for (const { session } of transcripts) filesOf.set(session, (filesOf.get(session) ?? 0) + 1);
    const total = { transcripts: transcripts.length, turns: 0, memories: 0, waiting: 0 };
    const failed = [];
    for (const [done, transcript] of transcripts.entries()) {
      const { client, session } = transcript;
      workspace.progress({ label: 'Reading transcripts', done, total: transcripts.length });
      // One offset cannot serve a conversation that spans several files.
      const isSplit = filesOf.get(session)! > 1;
      try {
        const captured = await captureTranscript(workspace, transcript, { again: again || isSplit });
        for (const count of ['turns', 'memories', 'waiting'] as const) total[count] += captured[count];
      } catch (error) {
        if (error instanceof TacitError && error.code !== 'invalid_input') throw error;
        failed.push({ client, session, error: messageOf(error) });
      }
    }
    return { ...total, failed };
  },
});
