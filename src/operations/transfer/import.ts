import { type FileHandle, open } from 'node:fs/promises';
import * as z from 'zod/mini';
import { fromAgent } from '../memory/from-agent.js';
import { importLines, importReportSchema, type SourceLine } from '../memory/import.js';
import { inBulk } from '../memory/in-bulk.js';
import { defineOperation } from '../operation.js';
import type { Workspace } from '../workspace/workspace.js';
import { asFileFault, locate, transferFields } from './files.js';
import { jsonLines } from './json-lines.js';
import { withEvents } from './plain.js';

const BUNDLE_START = Buffer.from('age-encryption.org/');
/** Several batches of records. */
const LARGE_BYTES = 4 * 1024 * 1024;

const input = z.strictObject({
  ...transferFields,
  /** An agent asks, and may have written the file, so plain records cannot speak as a person. */
  byAgent: z.optional(z.boolean()),
});

async function readLines(
  workspace: Workspace,
  file: FileHandle,
  { passphrase, byAgent }: z.output<typeof input>,
): Promise<AsyncIterable<SourceLine>> {
  const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(BUNDLE_START.length) });
  if (buffer.equals(BUNDLE_START)) return (await import('./bundle.js')).readBundle(workspace, file, passphrase);
  async function* chunks(): AsyncGenerator<Uint8Array> {
    yield buffer.subarray(0, bytesRead);
    yield* file.createReadStream({ autoClose: false, highWaterMark: 1024 * 1024 });
  }
  const lines = withEvents(jsonLines(chunks()));
  return byAgent ? fromAgent(lines) : lines;
}

export const importFile = defineOperation({
  summary: 'Merge a bundle or a JSON Lines file into memory',
  effect: 'write',
  local: true,
  input,
  output: importReportSchema,
  async run(workspace, request) {
    const path = locate(workspace, request.file);
    let handle: FileHandle | undefined;
    try {
      handle = await open(path);
      const lines = await readLines(workspace, handle, request);
      const merge = () => importLines(workspace, lines);
      const isLarge = workspace.project && (await handle.stat()).size > LARGE_BYTES;
      return await (isLarge ? inBulk(workspace, await workspace.storeFor('repo'), merge) : merge());
    } catch (error) {
      throw asFileFault('read', path, error);
    } finally {
      await handle?.close();
    }
  },
});
