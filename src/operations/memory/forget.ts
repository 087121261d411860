import * as z from 'zod/mini';
import { FileTree } from '../../core/files/tree.js';
import { eraseMemories } from '../../core/store/remove.js';
import type { Store } from '../../core/store/store.js';
import { findInTrash } from '../../core/store/trash.js';
import { defineOperation } from '../operation.js';
import { syncSoon } from '../team/schedule.js';
import type { Workspace } from '../workspace/workspace.js';

async function locate(workspace: Workspace, name: string): Promise<{ store: Store; id: string }[]> {
  try {
    const { store, memory } = await workspace.find(name);
    // An earlier version of a memory file would otherwise take the forgotten one's place.
    const versions =
      memory.kind === 'file' && memory.title ? new FileTree(store, memory).lineage(memory.title) : [memory];
    return versions.map(({ id }) => ({ store, id }));
  } catch (error) {
    for (const store of await workspace.stores()) {
      const id = findInTrash(store, name);
      if (id) return [{ store, id }];
    }
    throw error;
  }
}

export const forget = defineOperation({
  summary: 'Erase memories for good, from the trash and backups too',
  effect: 'guarded',
  input: z.strictObject({ id: z.union([z.string(), z.array(z.string())]) }),
  output: () => z.object({ forgotten: z.array(z.string()) }),
  async run(workspace, { id }) {
    const targets = (await Promise.all([id].flat().map((name) => locate(workspace, name)))).flat();
    const time = new Date().toISOString();
    for (const store of new Set(targets.map((target) => target.store))) {
      eraseMemories(
        store,
        targets.filter((target) => target.store === store).map((target) => ({ id: target.id, time })),
      );
      await syncSoon(workspace, store);
    }
    return { forgotten: targets.map((target) => target.id) };
  },
});
