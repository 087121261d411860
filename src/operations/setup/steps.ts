import { toTacitError } from '../../core/errors.js';
import type { Check } from '../admin/findings.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Change, SetupInput } from './setup.js';

/** Recall works by keywords without the model, so a failure is no reason to stop. */
const fetchModel: Check = async (workspace) => {
  try {
    const { fetched } = await (await import('../models/fetch-model.js')).fetchModel.run(workspace, {});
    return [{ name: 'Model', state: 'ok', detail: fetched ? 'Fetched.' : 'Already here.' }];
  } catch (error) {
    const hint = 'Recall goes by keywords until `tacit index` can fetch it.';
    return [{ name: 'Model', state: 'warning', detail: toTacitError(error).message, hint }];
  }
};

/** What setup does besides connecting agents. */
export function projectSteps({ settings }: Workspace, options: SetupInput, _changes: Change[]): Record<string, Check> {
  const { model, remove, preview } = options;
  return { ...(model && !remove && !preview && settings.embedder === 'local' && { Model: fetchModel }) };
}
