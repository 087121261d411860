import * as z from 'zod/mini';
import { checkShareable, markShared, proposedMemories, setProposal, sharedAs } from '../../core/sharing/shared.js';
import { defineOperation } from '../operation.js';
import { resultSchema } from '../results.js';
import { resultsOf } from '../standing/assess.js';
import { syncSoon } from './schedule.js';
import { requireTeam } from './teams.js';

export const share = defineOperation({
  summary: 'Share memories with the team',
  effect: 'guarded',
  input: z.strictObject({
    id: z.union([z.string(), z.array(z.string())]),
    /** Only check, and say what would be shared. */
    dryRun: z.optional(z.boolean()),
  }),
  output: () => z.object({ shared: z.array(z.string()), alreadyShared: z.array(z.string()) }),
  async run(workspace, { id, dryRun }) {
    const { store, membership } = await requireTeam(workspace);
    const memories = await Promise.all([id].flat().map(async (name) => (await workspace.find(name)).memory));
    memories.forEach(checkShareable);
    const ids = [...new Set(memories.map((memory) => memory.id))];
    const outcome = {
      shared: ids.filter((each) => !sharedAs(store, each)),
      alreadyShared: ids.filter((each) => sharedAs(store, each)),
    };
    if (dryRun) return outcome;
    store.write(() => memories.forEach((memory) => markShared(store, membership.me, memory)));
    await syncSoon(workspace, store);
    return outcome;
  },
});

export const proposeShare = defineOperation({
  summary: 'Suggest that a person share a memory with the team. Nothing leaves the machine',
  effect: 'write',
  input: z.strictObject({ id: z.string() }),
  output: () => z.object({ id: z.string(), alreadyShared: z.boolean() }),
  async run(workspace, { id }) {
    const { store } = await requireTeam(workspace);
    const { memory } = await workspace.find(id);
    checkShareable(memory);
    const alreadyShared = Boolean(sharedAs(store, memory.id));
    if (!alreadyShared) setProposal(store, memory, { dismissed: false });
    return { id: memory.id, alreadyShared };
  },
});

export const shareProposals = defineOperation({
  summary: 'List the memories that wait for a person to share them',
  effect: 'manage',
  input: z.strictObject({}),
  output: () => z.object({ results: z.array(resultSchema()) }),
  async run(workspace) {
    const store = await workspace.existingStore('repo');
    const held = store ? proposedMemories(store).map((memory) => ({ store, memory })) : [];
    return { results: await resultsOf(workspace, held) };
  },
});

export const dismissShare = defineOperation({
  summary: 'Keep a proposed memory private',
  effect: 'manage',
  input: z.strictObject({ id: z.string() }),
  output: () => z.object({ id: z.string() }),
  async run(workspace, { id }) {
    const { store, memory } = await workspace.find(id);
    setProposal(store, memory, { dismissed: true });
    return { id: memory.id };
  },
});
