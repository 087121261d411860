import * as z from 'zod/mini';
import { openSecrets } from '../../adapters/keys/secrets.js';
import { codeOf, TacitError } from '../../core/errors.js';
import { unlock } from '../../core/keys/slots.js';
import { backupsFolder } from '../../core/store/backups.js';
import { checkIntegrity } from '../../core/store/integrity.js';
import { recoverStore } from '../../core/store/recover.js';
import { defineOperation } from '../operation.js';
import type { Workspace } from '../workspace/workspace.js';
import { manifestIfReadable, storeFolder } from './store-folder.js';

async function isDamaged(workspace: Workspace, scope: 'repo' | 'user'): Promise<boolean> {
  try {
    const store = await workspace.existingStore(scope);
    if (store) checkIntegrity(store);
    return false;
  } catch (error) {
    if (codeOf(error) === 'store_damaged' || codeOf(error) === 'store_missing') return true;
    throw error;
  }
}

export const recover = defineOperation({
  summary: 'Rebuild each damaged store from its backup and what can still be read, and say what was lost',
  effect: 'guarded',
  local: true,
  input: z.strictObject({}),
  output: () =>
    z.object({
      recovered: z.array(
        z.object({
          folder: z.string(),
          backupTime: z.nullable(z.string()),
          memories: z.int(),
          salvaged: z.int(),
          lost: z.int(),
          lostIds: z.array(z.string()),
          unknownLoss: z.array(z.string()),
        }),
      ),
    }),
  async run(workspace) {
    const recovered = [];
    for (const scope of ['repo', 'user'] as const) {
      if (!(await isDamaged(workspace, scope))) continue;
      workspace.resources.release(scope === 'repo' ? 'project' : 'user');
      const folder = storeFolder(workspace, scope)!;
      const manifest = manifestIfReadable(folder) ?? manifestIfReadable(backupsFolder(folder));
      if (!manifest)
        throw new TacitError('store_missing', `${folder} holds no key slots and no backup to recover from.`, {
          hint: 'Import a bundle after `tacit destroy`.',
        });
      const key = await unlock(manifest.slots, manifest.check, openSecrets(workspace.resources.keySources));
      recovered.push({ folder, ...recoverStore(folder, { manifest, key, patience: 30_000 }) });
    }
    return { recovered };
  },
});
