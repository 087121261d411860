import { errorFields } from '../../adapters/log.js';
import {
  fetchedRuntime,
  localEmbedder,
  type LocalModelOptions,
} from '../../adapters/embedders/local/local-embedder.js';
import type { Embedder } from '../../core/embedding/embedder.js';
import { explain, TacitError } from '../../core/errors.js';
import type { Workspace } from '../workspace/workspace.js';

/** Why there is no embedder or no vector. `reason` is a sentence for the user. */
interface NoEmbedder {
  state: 'off' | 'missing' | 'failing';
  reason: string;
}

export const DEFAULT_MODELS = { ollama: 'nomic-embed-text', openai: 'text-embedding-3-small' };
const QUERY_TIMEOUT_MS = 3000;
const HOOK_TIMEOUT_MS = 500;
/** After a failure, recalls go without vectors for a while rather than each wait for the timeout. */
const REST_MS = 15_000;

const OFF: NoEmbedder = { state: 'off', reason: 'Vectors are turned off.' };
const MISSING: NoEmbedder = {
  state: 'missing',
  reason: 'The embedding model has not been fetched, so search goes by words only. Run `tacit index`.',
};
const TOO_SLOW: NoEmbedder = { state: 'off', reason: 'The WebAssembly runtime loads too slowly for a hook.' };

const failing = (error: unknown): NoEmbedder => ({
  state: 'failing',
  reason: `Search goes by words only. ${explain(error)}`,
});

export const localModelOptions = ({ folders, settings, caller }: Workspace): LocalModelOptions => ({
  models: folders.models,
  runtime: settings.modelRuntime,
  brief: caller.surface === 'hook',
});

/** One embedder for each configuration, until the workspace closes. */
function kept<Options, Made extends Embedder | undefined>(
  workspace: Workspace,
  create: (options: Options) => Made,
  options: Options,
): Made {
  const embedders = workspace.keep(
    kept,
    () => new Map<string, Embedder | undefined>(),
    async (all) => {
      for (const embedder of all.values()) await embedder?.close();
    },
  );
  const name = JSON.stringify([workspace.settings.embedder, options]);
  const embedder = (embedders.get(name) as Made) ?? create(options);
  embedders.set(name, embedder);
  return embedder;
}

async function configured(workspace: Workspace, timeoutMs: number): Promise<Embedder | NoEmbedder> {
  const { embedder: provider, embedderModel: model, embedderCommand: command } = workspace.settings;
  if (provider === 'none') return OFF;
  if (provider === 'local') return kept(workspace, localEmbedder, localModelOptions(workspace)) ?? MISSING;
  if (provider === 'command') {
    if (!command.trim()) throw new TacitError('invalid_input', 'The setting `embedderCommand` is empty.');
    const { commandEmbedder } = await import('../../adapters/embedders/command-embedder.js');
    // Not in the project's folder, where a cloned repository could supply the script that a relative path names.
    return kept(workspace, commandEmbedder, { command, model, timeoutMs, cwd: workspace.folders.home });
  }
  const { ollamaEmbedder, openAiEmbedder } = await import('../../adapters/embedders/http-embedders.js');
  const endpoint = await (await import('./endpoints.js')).endpointOf(workspace, 'embedder');
  const options = { ...endpoint, model: model || DEFAULT_MODELS[provider], timeoutMs };
  return kept(workspace, provider === 'ollama' ? ollamaEmbedder : openAiEmbedder, options);
}

/** The embedder that the settings choose. It never throws, downloads or loads a model. */
export async function embedderOf(
  workspace: Workspace,
  timeoutMs = workspace.settings.embedderTimeoutMs,
): Promise<{ state: 'ready'; embedder: Embedder } | NoEmbedder> {
  const chosen = await configured(workspace, timeoutMs).catch(failing);
  return 'embed' in chosen ? { state: 'ready', embedder: chosen } : chosen;
}

/** How the last query under the present settings failed, if it did. */
export function lastFailure(workspace: Workspace): { time: number; outcome?: NoEmbedder } {
  const failures = workspace.keep(lastFailure, () => new WeakMap<object, { time: number }>());
  if (!failures.has(workspace.settings)) failures.set(workspace.settings, { time: 0 });
  return failures.get(workspace.settings)!;
}

/** A query's vector, or why there is none. It never throws, and does not wait long. */
export async function embedQuery(
  workspace: Workspace,
  text: string,
): Promise<{ state: 'ready'; id: string; vector: Float32Array } | NoEmbedder> {
  const { settings, caller } = workspace;
  const inHook = caller.surface === 'hook';
  if (inHook && settings.embedder === 'local' && fetchedRuntime(localModelOptions(workspace)) === 'wasm')
    return TOO_SLOW;
  const chosen = await embedderOf(
    workspace,
    Math.min(settings.embedderTimeoutMs, inHook ? HOOK_TIMEOUT_MS : QUERY_TIMEOUT_MS),
  );
  if (chosen.state !== 'ready') return chosen;
  const { embedder } = chosen;
  const failure = lastFailure(workspace);
  if (failure.outcome && Date.now() < failure.time + REST_MS) return failure.outcome;
  try {
    // A query may hold a pasted secret, and the embedder may be another machine.
    const sent = settings.embedder === 'local' ? text : (await import('../../core/redact/redact.js')).redact(text);
    const [vector] = await embedder.embed([sent]);
    failure.outcome = undefined;
    return { state: 'ready', id: embedder.id, vector: vector! };
  } catch (error) {
    workspace.log('warn', 'embed', errorFields(error));
    return Object.assign(failure, { time: Date.now(), outcome: failing(error) }).outcome;
  }
}

/** The embedder, with the default model fetched if need be; nothing when vectors are off. */
export async function ensureEmbedder(workspace: Workspace): Promise<Embedder | undefined> {
  if (workspace.settings.embedder === 'local') await (await import('./fetch-model.js')).obtainModel(workspace);
  const chosen = await configured(workspace, workspace.settings.embedderTimeoutMs);
  return 'embed' in chosen ? chosen : undefined;
}
