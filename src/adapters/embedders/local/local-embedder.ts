import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Embedder } from '../../../core/embedding/embedder.js';
import { unitVector } from '../../../core/embedding/unit-vector.js';
import { messageOf, TacitError } from '../../../core/errors.js';
import { openSession, runtimeName, runtimesFor, type Runtime, type RuntimeChoice, type Session } from './runtime.js';
import { tokenize } from './word-piece.js';

export const LOCAL_MODEL = 'Xenova/all-MiniLM-L6-v2';
export const VOCABULARY_FILE = 'vocabulary.txt';
const DIMENSIONS = 384;
const MAX_TOKENS = 256;

export interface LocalModelOptions {
  /** The folder that holds downloaded models. */
  models: string;
  runtime?: RuntimeChoice;
  /** Only a text or two will be embedded, so repacking the weights for speed would cost more than it saves. */
  brief?: boolean;
}

export const runtimeFolder = (models: string, runtime: Runtime): string => resolve(models, runtimeName(runtime));

export const modelFolder = (models: string, runtime: Runtime): string =>
  resolve(models, `all-MiniLM-L6-v2-int8-${runtimeName(runtime)}`);

/** The best runtime for which the model has been fetched. Folders appear whole or not at all. */
export function fetchedRuntime({ models, runtime = 'auto' }: LocalModelOptions): Runtime | undefined {
  return runtimesFor(runtime).find(
    (candidate) => existsSync(modelFolder(models, candidate)) && existsSync(runtimeFolder(models, candidate)),
  );
}

/** The default embedder, or nothing while its model has not been fetched. It loads on first use and never downloads. */
export function localEmbedder(options: LocalModelOptions): Embedder | undefined {
  const runtime = fetchedRuntime(options);
  if (!runtime) return undefined;
  let loading: Promise<LoadedModel> | undefined;
  return {
    id: `local:${LOCAL_MODEL}:int8`,
    async embed(texts) {
      loading ??= loadModel(options, runtime).catch((error: unknown) => {
        loading = undefined;
        throw new TacitError('unavailable', `The local model could not be loaded: ${messageOf(error)}`, {
          hint: 'Run `tacit model fetch` to repair it.',
          cause: error,
        });
      });
      return embedEach(texts, await loading);
    },
    async close() {
      const loaded = loading?.catch(() => undefined);
      loading = undefined;
      await (await loaded)?.session.close();
    },
  };
}

interface LoadedModel {
  session: Session;
  vocabulary: string;
}

async function loadModel({ models, brief = false }: LocalModelOptions, runtime: Runtime): Promise<LoadedModel> {
  const folder = modelFolder(models, runtime);
  const vocabulary = readFileSync(join(folder, VOCABULARY_FILE), 'utf8');
  return { vocabulary, session: await openSession(runtime, runtimeFolder(models, runtime), folder, brief) };
}

/** One text a run: the model quantizes over its whole input, so in a batch a text's vector would depend on the others. */
async function embedEach(texts: readonly string[], { session, vocabulary }: LoadedModel): Promise<Float32Array[]> {
  const vectors: Float32Array[] = [];
  for (const text of texts) {
    // A run blocks the thread, so a server gets to answer between texts.
    if (vectors.length > 0) await new Promise(setImmediate);
    vectors.push(meanOfRows(await session.run(tokenize(text, vocabulary, MAX_TOKENS))));
  }
  return vectors;
}

function meanOfRows(rows: Float32Array): Float32Array {
  const sum = new Float32Array(DIMENSIONS);
  for (let row = 0; row < rows.length; row += DIMENSIONS) {
    for (let column = 0; column < DIMENSIONS; column++) sum[column]! += rows[row + column]!;
  }
  return unitVector(sum);
}
