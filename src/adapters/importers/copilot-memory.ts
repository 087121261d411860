import { basename, join } from 'node:path';
import * as z from 'zod/mini';
import { TacitError } from '../../core/errors.js';
import { KINDS } from '../../core/memory/memory.js';
import { validate } from '../../core/validate.js';
import { editorFolders } from '../agents/client-folders.js';
import { maybeText, maybeTime, rows, textOrNumber } from './fields.js';
import { filesAt, readJson } from './files.js';
import { type Content, type Item, itemsAt, otherProject, type Setting, type Source } from './source.js';
import { readTime } from './times.js';

const fileSchema = z.object({ memories: z.optional(rows), sessions: z.optional(rows) });
const entry = { id: textOrNumber, project: maybeText };
const memorySchema = z.object({
  ...entry,
  content: z.string(),
  category: maybeText,
  timestamp: maybeTime,
  tags: z.nullish(z.array(z.string())),
});
const sessionSchema = z.object({
  ...entry,
  startTime: maybeTime,
  messages: z.array(z.object({ role: z.string(), content: z.string(), timestamp: maybeTime })),
});

/** The extension files what is saved outside any folder under `default`. */
const nameOf = (project: string | null | undefined): string => project?.trim() || 'default';

function fromMemory(row: unknown, setting: Setting): Content {
  const { id, project, content, category, timestamp, tags } = validate(memorySchema, row, 'memory');
  if (nameOf(project) !== setting.project) return otherProject(nameOf(project));
  const kind = KINDS.find((known) => known === category?.trim().toLowerCase());
  return { key: `memory ${id}`, record: { text: content, kind, tags, time: readTime(timestamp) } };
}

function fromSession(row: unknown, setting: Setting): Content | Content[] {
  const { id, project, startTime, messages } = validate(sessionSchema, row, 'session');
  if (nameOf(project) !== setting.project) return otherProject(nameOf(project));
  return messages
    .filter(({ content }) => content.trim())
    .map(({ role, content, timestamp }) => {
      const time = readTime(timestamp ?? startTime);
      return {
        key: `turn ${id} ${time} ${role} ${content}`,
        record: { kind: 'turn', text: content, speaker: role, session: String(id), time },
      };
    });
}

function readFile(file: string, setting: Setting): Item[] {
  const { memories, sessions } = validate(fileSchema, readJson(file), basename(file));
  if (!memories && !sessions) throw new TacitError('invalid_input', 'The file has no "memories" or "sessions" list.');
  return [
    ...(memories ?? []).flatMap((row, at) => itemsAt(`${file}, memory ${at + 1}`, () => fromMemory(row, setting))),
    ...(sessions ?? []).flatMap((row, at) => itemsAt(`${file}, session ${at + 1}`, () => fromSession(row, setting))),
  ];
}

export const copilotMemory: Source = {
  usualPlaces: ({ home, env }) =>
    editorFolders(home, env).map((user) => join(user, 'globalStorage', 'philippham.copilot-persistent-memory')),
  hint: "Name the extension's memories.json, or the folder that holds it.",
  read: (path, setting) =>
    filesAt(path, /^(memories|conversations)\.json$/).flatMap((file) => itemsAt(file, () => readFile(file, setting))),
};
