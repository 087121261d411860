import { isAbsolute, join } from 'node:path';
import { parse } from 'jsonc-parser';
import * as z from 'zod/mini';
import type { Kind } from '../../core/memory/memory.js';
import type { MemoryRecord } from '../../core/memory/record.js';
import { summaryText } from '../../core/memory/summary.js';
import { validate } from '../../core/validate.js';
import { fromHome } from '../from-home.js';
import { pathWithin } from '../project/find.js';
import { readTables, type Tables } from './claude-mem-tables.js';
import { lines, maybeText, maybeTime, textOrNumber } from './fields.js';
import { isFolder, readSettings } from './files.js';
import { type Content, type Item, itemsAt, otherProject, type Setting, type Source } from './source.js';
import { readTime } from './times.js';

const DATABASE = 'claude-mem.db';
const KINDS = new Map<unknown, Kind>([
  ['bugfix', 'bug'],
  ['security_alert', 'bug'],
  ['decision', 'decision'],
]);

/** A list is kept as JSON in a text column; early versions kept plain text there. */
function listIn(value: string | string[] | null | undefined): string[] {
  const list: unknown = typeof value === 'string' && value.trim().startsWith('[') ? parse(value) : value;
  return [list].flat().filter((item) => typeof item === 'string' && item.trim()) as string[];
}

const list = z.pipe(z.nullish(z.union([z.string(), z.array(z.string())])), z.transform(listIn));
const sessionSchema = z.object({ content_session_id: maybeText, memory_session_id: maybeText, project: maybeText });
const rowSchema = z.extend(sessionSchema, {
  id: textOrNumber,
  merged_into_project: maybeText,
  created_at: maybeTime,
  created_at_epoch: maybeTime,
  files_read: list,
  files_modified: list,
  files_edited: list,
});
const textColumns = <Name extends string>(...names: Name[]) =>
  Object.fromEntries(names.map((name) => [name, maybeText])) as Record<Name, typeof maybeText>;
const observationSchema = z.object({
  ...textColumns('type', 'title', 'subtitle', 'narrative', 'text'),
  facts: list,
  concepts: list,
});
const summarySchema = z.object(textColumns('request', 'investigated', 'learned', 'completed', 'next_steps', 'notes'));

type Reading = MemoryRecord | { leftOut: string };

function fromObservation(row: unknown): Reading {
  const { type, title, subtitle, narrative, text, facts, concepts } = validate(observationSchema, row);
  if (type?.trim().toLowerCase() === 'sensitive') return { leftOut: 'observations marked sensitive' };
  const body = lines(title, subtitle, narrative || text, ...facts.map((fact) => `- ${fact}`));
  return { kind: KINDS.get(type), title, text: body, tags: concepts };
}

function fromSummary(row: unknown): Reading {
  const { request, investigated, learned, completed, next_steps, notes } = validate(summarySchema, row);
  const parts = Object.entries({ Investigated: investigated, Learned: learned, Completed: completed, Notes: notes });
  const details = {
    topic: request ?? '',
    context: lines(...parts.map(([label, text]) => text && `${label}: ${text}`)),
    nextSteps: next_steps ? [next_steps] : [],
  };
  return { kind: 'summary', title: request, text: summaryText(details), details };
}

function fromPrompt(row: unknown): Reading {
  return { kind: 'turn', speaker: 'user', text: validate(z.object({ prompt_text: z.string() }), row).prompt_text };
}

function fromTables(file: string, tables: Tables, { project, roots }: Setting): Item[] {
  const sessions = new Map(
    tables.sessions
      .flatMap((row) => sessionSchema.safeParse(row).data ?? [])
      .flatMap((session) =>
        [session.memory_session_id, session.content_session_id].map((id) => [id, session] as const),
      ),
  );
  const inProject = (path: string): string[] =>
    isAbsolute(path) ? roots.flatMap((root) => pathWithin(root, path) || []).slice(0, 1) : [path];

  function contentOf(table: string, given: unknown, read: (row: unknown) => Reading): Content {
    const row = validate(rowSchema, given, 'row');
    const sessionId = row.memory_session_id ?? row.content_session_id;
    const session = sessionId ? sessions.get(sessionId) : undefined;
    const owner = (row.merged_into_project || row.project || session?.project || 'unknown').trim();
    // In a worktree the name is `parent/worktree`.
    if (owner !== project && !owner.startsWith(`${project}/`)) return otherProject(owner);
    const reading = read(given);
    if ('leftOut' in reading) return reading;
    if (!reading.text.trim()) return { leftOut: 'entries without text' };
    const time = readTime(row.created_at_epoch ?? row.created_at);
    const files = [...row.files_modified, ...row.files_edited, ...row.files_read].flatMap(inProject);
    // Row ids start again on each machine.
    return {
      key: `${table} ${row.id} ${time}`,
      record: { ...reading, files, time, session: session?.content_session_id },
    };
  }

  const readers = { observations: fromObservation, summaries: fromSummary, prompts: fromPrompt };
  return Object.entries(readers).flatMap(([table, read]) =>
    tables[table as keyof typeof readers].flatMap((row, at) =>
      itemsAt(`${file}, row ${at + 1} of ${table}`, () => contentOf(table, row, read)),
    ),
  );
}

const folderSetting = z.object({ CLAUDE_MEM_DATA_DIR: maybeText });
const settingsSchema = z.extend(folderSetting, { env: z.optional(folderSetting) });

function usualPlaces({ home, env }: Setting): string[] {
  const usual = join(home, '.claude-mem');
  const settings = readSettings(join(usual, 'settings.json'), settingsSchema);
  const folder = env.CLAUDE_MEM_DATA_DIR || (settings?.env ?? settings)?.CLAUDE_MEM_DATA_DIR || usual;
  return [join(fromHome(folder, home), DATABASE)];
}

export const claudeMem: Source = {
  usualPlaces,
  hint: `Name ${DATABASE}, or a JSON export.`,
  read(path, setting) {
    const file = isFolder(path) ? join(path, DATABASE) : path;
    return itemsAt(file, () => fromTables(file, readTables(file), setting));
  },
};
