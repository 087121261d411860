import * as z from 'zod/mini';
import { moveAllToTrash, restoreFromTrash } from '../../core/store/trash.js';
import { afterSave } from '../models/after-save.js';
import { defineOperation } from '../operation.js';
import { storeChoice } from '../store-choice.js';

export const clear = defineOperation({
  summary: "Move all of the project's memories, or the user's, to the encrypted trash",
  effect: 'guarded',
  input: z.strictObject(storeChoice),
  output: () => z.object({ cleared: z.int() }),
  run: async (workspace, { scope }) => ({ cleared: moveAllToTrash(await workspace.storeFor(scope)) }),
});

export const restore = defineOperation({
  summary: 'Bring back everything in the trash',
  effect: 'manage',
  input: z.strictObject(storeChoice),
  output: () => z.object({ restored: z.int() }),
  async run(workspace, { scope }) {
    const store = await workspace.storeFor(scope);
    const restored = restoreFromTrash(store);
    await afterSave(workspace, store);
    return { restored };
  },
});
