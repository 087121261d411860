import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import * as z from 'zod/mini';
import { markerFile, projectFolder } from '../../adapters/project/records.js';
import { settingsFile } from '../../adapters/settings-files.js';
import { codeOf, TacitError } from '../../core/errors.js';
import { manifestFile } from '../../core/store/manifest.js';
import { defineOperation } from '../operation.js';
import { storeChoice } from '../store-choice.js';
import { removeSecrets } from './keys.js';
import { manifestIfReadable, storeFolder } from './store-folder.js';

/** Windows does not remove a file that another process, such as an MCP server, has open. */
function removeStoreFolder(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch (cause) {
    if (codeOf(cause) !== 'EBUSY' && codeOf(cause) !== 'EPERM') throw cause;
    throw new TacitError('store_busy', `The key is gone, but files in ${folder} are in use or locked.`, {
      hint: 'Close your agents and editors, then run `tacit destroy` again.',
      cause,
    });
  }
}

export const destroy = defineOperation({
  summary: 'Remove a store for good, with its trash, backups and key. It works without the key',
  effect: 'guarded',
  local: true,
  input: z.strictObject(storeChoice),
  output: () => z.object({ removed: z.nullable(z.string()) }),
  async run(workspace, { scope }) {
    const { project, folders, resources } = workspace;
    const folder = storeFolder(workspace, scope);
    resources.release(scope === 'user' ? 'user' : 'project');
    if (folder) {
      const slots = manifestIfReadable(folder)?.slots ?? [];
      // The manifest goes first, which stops other processes from writing. Only it names the key, so that goes next.
      rmSync(manifestFile(folder), { force: true });
      await removeSecrets(workspace, slots);
      removeStoreFolder(folder);
    }
    if (scope === 'repo' && project) {
      const paths = [projectFolder(folders, project.id), settingsFile(folders, project.id)];
      if (project.repository) paths.push(dirname(markerFile(project.repository.commonDir)));
      for (const path of paths) rmSync(path, { recursive: true, force: true });
    }
    return { removed: folder ?? null };
  },
});
