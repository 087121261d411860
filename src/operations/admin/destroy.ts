import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import * as z from 'zod/mini';
import { markerFile, projectFolder } from '../../adapters/project/records.js';
import { settingsFile } from '../../adapters/settings-files.js';
import { manifestFile } from '../../core/store/manifest.js';
import { defineOperation } from '../operation.js';
import { storeChoice } from '../store-choice.js';
import { removeSecrets } from './keys.js';
import { manifestIfReadable, storeFolder } from './store-folder.js';

export const destroy = defineOperation({
  summary: 'Remove a store for good, with its trash, backups and key. It works without the key',
  effect: 'guarded',
  local: true,
  input: z.strictObject(storeChoice),
  output: () => z.object({ removed: z.nullable(z.string()) }),
  async run(workspace, { scope }) {
    const { project, folders, resources } = workspace;
    const folder = storeFolder(workspace, scope);
    const slots = (folder && manifestIfReadable(folder)?.slots) || [];
    resources.release(scope === 'user' ? 'user' : 'project');
    // The manifest goes first, which stops other processes from writing.
    const paths = folder ? [manifestFile(folder), folder] : [];
    if (scope === 'repo' && project) {
      paths.push(projectFolder(folders, project.id), settingsFile(folders, project.id));
      if (project.repository) paths.push(dirname(markerFile(project.repository.commonDir)));
    }
    for (const path of paths) rmSync(path, { recursive: true, force: true });
    await removeSecrets(workspace, slots);
    return { removed: folder ?? null };
  },
});
