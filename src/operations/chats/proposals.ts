import * as z from 'zod/mini';
import { proposalsIn, stopWaiting } from '../../core/chats/distillates.js';
import { TacitError } from '../../core/errors.js';
import { KINDS, SCOPES } from '../../core/memory/memory.js';
import { saveMemories } from '../memory/write.js';
import { defineOperation } from '../operation.js';

const SHORTEST_ID = 4;

export const proposals = defineOperation({
  summary: 'List what was distilled from chats and waits for confirmation',
  effect: 'manage',
  input: z.strictObject({}),
  output: () =>
    z.object({
      proposals: z.array(
        z.object({ id: z.string(), turn: z.string(), kind: z.enum(KINDS), scope: z.enum(SCOPES), text: z.string() }),
      ),
    }),
  async run(workspace) {
    const store = await workspace.existingStore('repo');
    return { proposals: store ? proposalsIn(store) : [] };
  },
});

export const settleProposal = defineOperation({
  summary: 'Save a memory that waits for confirmation, perhaps reworded, or drop it',
  effect: 'guarded',
  input: z.strictObject({
    id: z.string().check(z.minLength(SHORTEST_ID)),
    accept: z.boolean(),
    text: z.optional(z.string()),
    scope: z.optional(z.enum(SCOPES)),
  }),
  output: () => z.object({ /** Of the saved memory. */ id: z.optional(z.string()) }),
  async run(workspace, { id, accept, text, scope }) {
    const store = await workspace.existingStore('repo');
    const [proposal, another] = store ? proposalsIn(store).filter((each) => each.id.startsWith(id)) : [];
    if (!store || !proposal || another) {
      throw new TacitError(
        another ? 'ambiguous' : 'not_found',
        `"${id.slice(0, 80)}" names no single waiting memory.`,
        {
          hint: '`tacit proposals` lists them.',
        },
      );
    }
    const { time, branch, commit, task, session } = (await workspace.find(proposal.turn)).memory;
    const stated = { kind: proposal.kind, text: text ?? proposal.text, scope: scope ?? proposal.scope };
    const origin = stated.scope === 'user' ? { time, session } : { time, session, branch, commit, task };
    const [saved] = accept ? await saveMemories(workspace, [{ ...stated, ...origin }], { citeMentions: true }) : [];
    stopWaiting(store, proposal.id);
    return { id: saved?.id };
  },
});
