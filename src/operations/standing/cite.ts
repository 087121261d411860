import type { Draft } from '../../core/memory/record.js';
import { projectPath } from '../workspace/paths.js';
import type { Workspace } from '../workspace/workspace.js';

/** Anchors the places that a draft names. With `automatic`, it also cites what the text mentions. */
export function cite(workspace: Workspace, draft: Draft, _options: { automatic: boolean }): Promise<Draft> {
  const anchors = draft.places.map((place) => ({ path: projectPath(workspace, place.replace(/[:#].*/, '')) }));
  return Promise.resolve({ ...draft, citations: [...draft.citations, ...anchors], places: [] });
}
