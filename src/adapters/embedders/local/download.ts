import { createHash, randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { mkdir, readdir, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { flush, renameWhenFree } from '../../../core/disk.js';
import { codeOf, TacitError, toTacitError } from '../../../core/errors.js';
import { HOUR } from '../../../core/time.js';
import { describeFailure } from '../describe-failure.js';
import { proxiedFetch } from '../proxied-fetch.js';

/** A file whose exact bytes are known in advance. */
export interface PinnedFile {
  name: string;
  bytes: number;
  sha256: string;
}

export interface Progress {
  name: string;
  received: number;
  total: number;
}

export type Source = { path: string } | { url: string; headers?: Record<string, string> };

const PARTIAL = '.partial-';
const ABANDONED_AFTER_MS = 6 * HOUR;

/** Copies or downloads a file to `target`, and fails unless it is exactly the pinned one. */
export async function obtain(
  file: PinnedFile,
  source: Source,
  target: string,
  onProgress?: (progress: Progress) => void,
): Promise<void> {
  const origin = 'path' in source ? source.path : new URL(source.url).host;
  const hash = createHash('sha256');
  let received = 0;
  async function* checked(): AsyncGenerator<Uint8Array> {
    for await (const chunk of await chunksOf(source)) {
      hash.update(chunk);
      received += chunk.length;
      if (received > file.bytes) return;
      onProgress?.({ name: file.name, received, total: file.bytes });
      yield chunk;
    }
  }
  try {
    await pipeline(checked, createWriteStream(target));
  } catch (error) {
    if (toTacitError(error).code === 'disk_full') throw toTacitError(error);
    throw new TacitError('unavailable', `Could not get ${file.name} from ${origin}: ${describeFailure(error)}.`, {
      hint: 'Try again, or take the files from a folder with `tacit model fetch --from <folder>`.',
      cause: error,
    });
  }
  if (hash.digest('hex') !== file.sha256) {
    throw new TacitError(
      'unavailable',
      `${file.name} from ${origin} does not match its checksum, so it was not used.`,
      {
        hint: `Expected ${file.bytes} bytes with SHA-256 ${file.sha256}. A Git LFS pointer, changed line endings or a proxy's page can cause this.`,
      },
    );
  }
}

async function chunksOf(source: Source): Promise<AsyncIterable<Uint8Array>> {
  if ('path' in source) return createReadStream(source.path);
  const response = await proxiedFetch(source.url, { headers: source.headers });
  if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
  return response.body;
}

/** Fills a folder under another name and renames it, so that it is whole or absent. Of racing processes the first wins. */
export async function createFolderOnce(target: string, fill: (folder: string) => Promise<void>): Promise<void> {
  if (existsSync(target)) return;
  const partial = join(dirname(target), PARTIAL + randomUUID());
  await mkdir(partial, { recursive: true, mode: 0o700 });
  try {
    await removeAbandoned(dirname(target));
    await fill(partial);
    for (const name of await readdir(partial)) flush(join(partial, name));
    renameWhenFree(partial, target, () => !existsSync(target));
  } catch (error) {
    if (!existsSync(target)) throw error;
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
}

async function removeAbandoned(parent: string): Promise<void> {
  for (const name of (await readdir(parent)).filter((entry) => entry.startsWith(PARTIAL))) {
    try {
      const { mtimeMs } = await stat(join(parent, name));
      if (Date.now() - mtimeMs > ABANDONED_AFTER_MS) await rm(join(parent, name), { recursive: true, force: true });
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') throw error;
    }
  }
}
