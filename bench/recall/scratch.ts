import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Embedder } from '../../src/core/embedding/embedder.js';
import { ensureEmbedder } from '../../src/operations/models/embedder.js';
import { call } from '../../src/operations/registry.js';
import { Workspace } from '../../src/operations/workspace/workspace.js';

const KEY_BYTES = 16;
const REAL_VECTORS = 3000;

/** Keeps one embedder's vectors in a file, as the text's MD5 and then the floats, so that a second run takes seconds. */
export function vectorCache(file: string): (embedder: Embedder) => Promise<void> {
  const vectors = new Map<string, Float32Array>();
  return async (embedder) => {
    const embed = embedder.embed.bind(embedder);
    if (vectors.size === 0 && existsSync(file)) {
      const { length } = (await embed(['size']))[0]!;
      const bytes = readFileSync(file);
      for (let at = 0; at < bytes.length; at += KEY_BYTES + length * 4)
        vectors.set(
          bytes.toString('hex', at, at + KEY_BYTES),
          new Float32Array(bytes.buffer, bytes.byteOffset + at + KEY_BYTES, length),
        );
    }
    embedder.embed = async (texts) => {
      const keys = texts.map((text) => createHash('md5').update(text).digest('hex'));
      for (const [at, key] of keys.entries()) {
        if (vectors.has(key)) continue;
        const vector = (await embed([texts[at]!]))[0]!;
        vectors.set(key, vector);
        appendFileSync(file, Buffer.concat([Buffer.from(key, 'hex'), Buffer.from(vector.slice().buffer)]));
      }
      return keys.map((key) => vectors.get(key)!);
    };
  };
}

/** Embedding a large store takes hours. Giving its later passages earlier vectors leaves the time of a search as it is. */
export function reuseVectors(embedder: Embedder): void {
  const embed = embedder.embed.bind(embedder);
  const made: Float32Array[] = [];
  let next = 0;
  embedder.embed = async (texts) => {
    if (made.length >= REAL_VECTORS) return texts.map(() => made[next++ % made.length]!);
    made.push(...(await embed(texts)));
    return made.slice(-texts.length);
  };
}

/** Runs `use` on a throwaway store that holds the records, fully indexed. */
export async function withStore(
  records: object[],
  prepare: ((embedder: Embedder) => unknown) | undefined,
  use: (workspace: Workspace) => unknown,
): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'tacit-bench-'));
  const cwd = join(folder, 'project');
  mkdirSync(cwd);
  const env = { TACIT_MODELS: join(tmpdir(), 'tacit-bench-models'), ...process.env };
  // As the worker, so that importing starts no other process to embed the same records.
  const workspace = await Workspace.open(
    { cwd, home: join(folder, 'home'), env },
    { surface: 'worker', author: 'user' },
  );
  try {
    const embedder = await ensureEmbedder(workspace);
    if (embedder) await prepare?.(embedder);
    await call(workspace, 'import', { records });
    await call(workspace, 'index', {});
    await use(workspace);
  } finally {
    await workspace.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
