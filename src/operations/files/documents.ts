// Memory files as whole documents, for people and editors.
import * as z from 'zod/mini';
import { TacitError } from '../../core/errors.js';
import { parseFilePath, ROOTS } from '../../core/files/paths.js';
import { defineOperation } from '../operation.js';
import { changeFiles, filesUnder, noSuchFile, readFile as read } from './trees.js';

const path = z.string();
const fileSchema = () => z.object({ id: z.string(), path, time: z.string() });

export const listFiles = defineOperation({
  summary: 'List the memory files under a folder, at any depth',
  effect: 'read',
  input: z.strictObject({ path: z._default(path, ROOTS.user) }),
  output: () => z.object({ files: z.array(z.extend(fileSchema(), { bytes: z.int() })) }),
  async run(workspace, input) {
    const files = await filesUnder(workspace, parseFilePath(input.path));
    return { files: files.map(({ text, ...file }) => ({ ...file, bytes: Buffer.byteLength(text) })) };
  },
});

export const readFile = defineOperation({
  summary: 'Read a memory file',
  effect: 'read',
  input: z.strictObject({ path }),
  output: () => z.extend(fileSchema(), { text: z.string() }),
  async run(workspace, input) {
    const file = await read(workspace, parseFilePath(input.path));
    if (!file) throw noSuchFile(input.path);
    return file;
  },
});

export const writeFile = defineOperation({
  summary: 'Create or overwrite a memory file',
  effect: 'write',
  input: z.strictObject({ path, text: z.string() }),
  output: () => z.object({ path, redacted: z.boolean() }),
  async run(workspace, { text, ...input }) {
    const target = parseFilePath(input.path);
    const stored = await changeFiles(workspace, target.scope, (tree) =>
      tree.read(target.path)?.text === text ? text : tree.write(target.path, text),
    );
    return { path: target.path, redacted: stored !== text };
  },
});

export const undoFile = defineOperation({
  summary: 'Take a memory file one version back, or bring back a deleted file or folder',
  effect: 'manage',
  input: z.strictObject({ path }),
  output: () => z.object({ restored: z.array(path) }),
  async run(workspace, input) {
    const target = parseFilePath(input.path);
    const restored = await changeFiles(workspace, target.scope, (tree) => tree.undo(target.path));
    if (!restored.length) throw new TacitError('not_found', `There is no earlier version of ${target.path}.`);
    return { restored };
  },
});
