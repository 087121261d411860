import type { Held } from '../../core/store/memories.js';
import type { Workspace } from '../workspace/workspace.js';
import { resultOf } from './assess.js';

/** A correction is about the same code, unless it says otherwise. A file that the old text merely named is left out. */
export async function inheritedPlaces(workspace: Workspace, held: Held): Promise<string[]> {
  const { citations } = await resultOf(workspace, held);
  return citations
    .filter(({ state, auto, wholeFile }) => state !== 'gone' && !(auto && wholeFile))
    .map(
      ({ path, start, end, wholeFile }) =>
        `${workspace.requireProject().root}/${path}${wholeFile ? '' : `:${start}-${end}`}`,
    );
}
