import { TacitError } from '../../core/errors.js';
import type { Store } from '../../core/store/store.js';
import type { LanguageModel } from '../../core/summaries/language-model.js';
import type { Workspace } from '../workspace/workspace.js';
import { endpointOf } from './endpoints.js';

const USE = 'summariesToday';

/** The model that the settings choose. It throws when they are incomplete. */
export async function summarizerOf(
  workspace: Workspace,
  editorModel?: LanguageModel,
): Promise<LanguageModel | undefined> {
  const { summarizer: provider, summarizerModel: model } = workspace.settings;
  if (provider === 'none') return undefined;
  if (provider === 'editor') return editorModel;
  if (!model) {
    throw new TacitError('invalid_input', 'No model is chosen for the summarizer.', {
      hint: 'Run `tacit config set summarizerModel <name>`.',
    });
  }
  const endpoint = await endpointOf(workspace, 'summarizer');
  const { hostedModel } = await import('../../adapters/summarizers/hosted-model.js');
  return hostedModel({ provider, model, ...endpoint });
}

const today = (): string => new Date().toISOString().slice(0, 10);

export function attemptsToday(userStore: Store | undefined): number {
  const use = userStore?.state<{ day: string; count: number }>(USE);
  return use?.day === today() ? use.count : 0;
}

/** Counts an attempt before it is made, since one that fails or is killed may be billed too. False at the cap. */
export function spendAttempt(userStore: Store, cap: number): boolean {
  return userStore.write(() => {
    const count = attemptsToday(userStore);
    if (count < cap) userStore.setState(USE, { day: today(), count: count + 1 });
    return count < cap;
  });
}
