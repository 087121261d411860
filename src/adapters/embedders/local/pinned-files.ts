import type { PinnedFile } from './download.js';
import { RUNTIME_VERSION, type Runtime } from './runtime.js';

export const MODEL_REVISION = '751bff37182d3f1213fa05d7196b954e230abad9';

export const MODEL_GRAPH: PinnedFile = {
  name: 'onnx/model_quantized.onnx',
  bytes: 22_972_370,
  sha256: 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
};

export const MODEL_VOCABULARY: PinnedFile = {
  name: 'vocab.txt',
  bytes: 231_508,
  sha256: '07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3',
};

interface RuntimePackage extends PinnedFile {
  packageName: string;
  /** Picks the entries of the archive that this platform needs. */
  entries: RegExp;
  /** How many folders deep those entries are. */
  depth: number;
}

export const RUNTIME_PACKAGES: Record<Runtime, RuntimePackage> = {
  native: {
    packageName: 'onnxruntime-node',
    name: `onnxruntime-node-${RUNTIME_VERSION}.tgz`,
    bytes: 97_134_627,
    sha256: 'fe70e8de46560c57c2dfb7170770da32dbb21684504a5c904346c44a56e154f2',
    entries: new RegExp(`^package/bin/napi-v6/${process.platform}/${process.arch}/.*onnxruntime`),
    depth: 5,
  },
  wasm: {
    packageName: 'onnxruntime-web',
    name: `onnxruntime-web-${RUNTIME_VERSION}.tgz`,
    bytes: 25_592_749,
    sha256: '0b8707d7efab9a2bea63564d66cad79e897cfd0bd627e5ae000488ffc1c45c7d',
    entries: /^package\/dist\/(ort\.wasm\.min\.js|ort-wasm-simd-threaded\.(mjs|wasm))$/,
    depth: 2,
  },
};
