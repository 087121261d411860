import * as z from 'zod/mini';
import { addEvent, newEvent } from '../../core/store/events.js';
import { defineOperation } from '../operation.js';

export const pin = defineOperation({
  summary: 'Pin a memory, so that every conversation starts with it, or unpin it',
  effect: 'manage',
  input: z.strictObject({ id: z.string(), pinned: z._default(z.boolean(), true) }),
  output: () => z.object({ id: z.string(), pinned: z.boolean() }),
  async run(workspace, { id, pinned }) {
    const { store, memory } = await workspace.find(id);
    addEvent(store, newEvent(memory.id, pinned ? 'pin' : 'unpin', workspace.caller.author));
    return { id: memory.id, pinned };
  },
});
