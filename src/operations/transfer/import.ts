import { type FileHandle, open } from 'node:fs/promises';
import * as z from 'zod/mini';
import { type ImportReport, importLines, importReportSchema } from '../memory/import.js';
import { defineOperation } from '../operation.js';
import type { Workspace } from '../workspace/workspace.js';
import { asFileFault, locate, transferFields } from './files.js';
import { jsonLines } from './json-lines.js';
import { withEvents } from './plain.js';

const BUNDLE_START = Buffer.from('age-encryption.org/');

async function importFrom(workspace: Workspace, file: FileHandle, passphrase?: string): Promise<ImportReport> {
  const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(BUNDLE_START.length) });
  if (buffer.equals(BUNDLE_START)) return (await import('./bundle.js')).importBundle(workspace, file, passphrase);
  async function* chunks(): AsyncGenerator<Uint8Array> {
    yield buffer.subarray(0, bytesRead);
    yield* file.createReadStream({ autoClose: false, highWaterMark: 1024 * 1024 });
  }
  return importLines(workspace, withEvents(jsonLines(chunks())));
}

export const importFile = defineOperation({
  summary: 'Merge a bundle or a JSON Lines file into memory',
  effect: 'write',
  local: true,
  input: z.strictObject(transferFields),
  output: importReportSchema,
  async run(workspace, { file, passphrase }) {
    const path = locate(workspace, file);
    let handle: FileHandle | undefined;
    try {
      handle = await open(path);
      return await importFrom(workspace, handle, passphrase);
    } catch (error) {
      throw asFileFault('read', path, error);
    } finally {
      await handle?.close();
    }
  },
});
