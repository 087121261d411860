import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

/** The last release that has a build for Intel Macs, and one from before telemetry came to Linux and macOS. */
export const RUNTIME_VERSION = '1.23.2';

export type Runtime = 'native' | 'wasm';
export type RuntimeChoice = Runtime | 'auto';

export const GRAPH_FILE = 'model.onnx';
const WEIGHTS_FILE = 'weights.bin';

/** A loaded model. `run` gives one row of numbers for each token. */
export interface Session {
  run(ids: readonly number[]): Promise<Float32Array>;
  close(): Promise<void>;
}

/** The runtimes to try, best first. The native build for Windows reports to that system's diagnostics. */
export function runtimesFor(choice: RuntimeChoice): Runtime[] {
  if (choice !== 'auto') return [choice];
  const hasBuild = ['linux', 'darwin'].includes(process.platform) && ['x64', 'arm64'].includes(process.arch);
  return hasBuild ? ['native', 'wasm'] : ['wasm'];
}

export const runtimeName = (runtime: Runtime): string =>
  `onnxruntime-${RUNTIME_VERSION}-${runtime === 'wasm' ? 'wasm' : `${process.platform}-${process.arch}`}`;

class Tensor {
  readonly location = 'cpu';
  constructor(
    readonly type: string,
    readonly data: BigInt64Array | Float32Array,
    readonly dims: readonly number[],
  ) {}
}

type Feeds = Record<string, Tensor>;
type Output = { last_hidden_state: { data: Float32Array } };

/** The addon inside onnxruntime-node. It is no public interface, which is safe because its bytes are pinned. */
interface Addon {
  initOrtOnce(logLevel: number, tensor: typeof Tensor): void;
  InferenceSession: new () => {
    loadModel(path: string, options: object): void;
    run(feeds: Feeds, fetches: Record<string, null>, options: object): Output;
    dispose(): void;
  };
}

interface WasmLibrary {
  env: { logLevel: string; wasm: object };
  Tensor: typeof Tensor;
  InferenceSession: {
    create(
      model: Uint8Array,
      options: object,
    ): Promise<{ run(feeds: Feeds): Promise<Output>; release(): Promise<void> }>;
  };
}

const FATAL_ONLY = 4;
const SESSION_OPTIONS = { intraOpNumThreads: 1, interOpNumThreads: 1, logSeverityLevel: FATAL_ONLY };

const load = (path: string): unknown => createRequire(path)(path);

function feedsFor(ids: readonly number[], Type: typeof Tensor): Feeds {
  const row = (data: BigInt64Array): Tensor => new Type('int64', data, [1, ids.length]);
  return {
    input_ids: row(BigInt64Array.from(ids, BigInt)),
    attention_mask: row(new BigInt64Array(ids.length).fill(1n)),
    token_type_ids: row(new BigInt64Array(ids.length)),
  };
}

function nativeSession(runtimeFolder: string, graph: string, options: object): Session {
  const addon = load(join(runtimeFolder, 'onnxruntime_binding.node')) as Addon;
  addon.initOrtOnce(FATAL_ONLY, Tensor);
  const session = new addon.InferenceSession();
  session.loadModel(graph, { ...SESSION_OPTIONS, ...options });
  return {
    run: (ids) =>
      Promise.resolve(session.run(feedsFor(ids, Tensor), { last_hidden_state: null }, {}).last_hidden_state.data),
    close: () => Promise.resolve(session.dispose()),
  };
}

async function wasmSession(runtimeFolder: string, graph: string): Promise<Session> {
  const library = load(join(runtimeFolder, 'ort.wasm.min.js')) as WasmLibrary;
  library.env.logLevel = 'fatal';
  Object.assign(library.env.wasm, { numThreads: 1, wasmPaths: `${pathToFileURL(runtimeFolder).href}/` });
  const session = await library.InferenceSession.create(readFileSync(graph), SESSION_OPTIONS);
  return {
    run: async (ids) => (await session.run(feedsFor(ids, library.Tensor))).last_hidden_state.data,
    close: () => session.release(),
  };
}

export async function openSession(
  runtime: Runtime,
  runtimeFolder: string,
  modelFolder: string,
  brief: boolean,
): Promise<Session> {
  const graph = join(modelFolder, GRAPH_FILE);
  if (runtime === 'wasm') return wasmSession(runtimeFolder, graph);
  return nativeSession(runtimeFolder, graph, {
    graphOptimizationLevel: 'disabled',
    // A second thread saves a quarter of the time. More, or one that spins, would get in the way of the user's work.
    intraOpNumThreads: Math.min(2, availableParallelism()),
    // It would keep a plan for every length of text.
    enableMemPattern: false,
    extra: { session: { disable_prepacking: brief ? '1' : '0', intra_op: { allow_spinning: '0' } } },
  });
}

/**
 * Writes the graph already optimized, with its weights in a file that is mapped rather than parsed, which makes every
 * later load several times faster. The `extended` level does nothing that depends on the processor.
 */
export function optimizeForNative(runtimeFolder: string, source: string, modelFolder: string): Promise<void> {
  return nativeSession(runtimeFolder, source, {
    graphOptimizationLevel: 'extended',
    optimizedModelFilePath: join(modelFolder, GRAPH_FILE),
    extra: { session: { optimized_model_external_initializers_file_name: WEIGHTS_FILE } },
  }).close();
}
