import { createHash } from 'node:crypto';
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Transcript } from '../../../core/chats/chat.js';
import { readTextIfAny } from '../../../core/disk.js';
import type { Environment } from '../../folders.js';
import { findRepository } from '../../git/layout.js';
import { pathWithin } from '../../project/find.js';
import { clientFolders, editorFolders } from '../client-folders.js';
import type { HookClient } from '../hook-protocol.js';
import { type Fields, fieldsOf, isFields, parseFields, stringOf } from '../json-values.js';
import { readTranscript } from './read.js';
import { rowsOf } from './rows.js';

interface Found {
  client: HookClient;
  file: string;
  session: unknown;
}

/** The paths that match a list of names, in which `*` is any name. */
function expand(folder: string, [name, ...rest]: string[]): string[] {
  const stats = statSync(folder, { throwIfNoEntry: false });
  if (name === undefined) return stats?.isFile() && folder.endsWith('.jsonl') ? [folder] : [];
  if (!stats?.isDirectory()) return [];
  return (name === '*' ? readdirSync(folder) : [name]).flatMap((entry) => expand(join(folder, entry), rest));
}

const transcriptsAt = (folder: string, ...patterns: string[]): string[] =>
  patterns.flatMap((pattern) => expand(folder, pattern.split('/')));

function firstRow(file: string, wanted: (row: Fields) => unknown = () => true): Fields {
  for (const { fields } of rowsOf(file)) if (fields && wanted(fields)) return fields;
  return {};
}

/** A repository nested in the project is a project of its own, and so is any subfolder where there is no git. */
function isInProject(roots: readonly string[], folder: unknown): boolean {
  // A relative path, such as one from another system, would be read from the working folder.
  if (typeof folder !== 'string' || !isAbsolute(folder)) return false;
  if (!existsSync(folder)) return roots.some((root) => pathWithin(root, folder) !== undefined);
  const real = realpathSync.native(folder);
  return roots.includes(findRepository(real)?.root ?? real) || roots.includes(real);
}

function openedFolder(storage: string): string | undefined {
  const uri = stringOf(parseFields(readTextIfAny(join(storage, 'workspace.json')) ?? '')?.folder);
  return uri?.startsWith('file:///') ? fileURLToPath(uri) : undefined;
}

const nameOf = (file: string): string => basename(file, '.jsonl');

function* search(home: string, env: Environment, roots: readonly string[]): Generator<Found> {
  const folders = clientFolders(home, env);
  const ours = (folder: unknown): boolean => isInProject(roots, folder);
  for (const file of transcriptsAt(folders.claude, 'projects/*/*')) {
    if (ours(firstRow(file, (row) => row.cwd).cwd)) yield { client: 'claude', file, session: nameOf(file) };
  }
  for (const file of transcriptsAt(folders.codex, 'sessions/*/*/*/*', 'archived_sessions/*')) {
    const { cwd, id, source } = fieldsOf(firstRow(file).payload);
    const ofSubagent = isFields(source) && 'subagent' in source;
    if (!ofSubagent && ours(cwd)) yield { client: 'codex', file, session: id };
  }
  for (const file of transcriptsAt(folders.copilot, 'session-state/*/events.jsonl')) {
    const { cwd } = fieldsOf(fieldsOf(firstRow(file).data).context);
    if (ours(cwd)) yield { client: 'copilot', file, session: basename(dirname(file)) };
  }
  for (const editor of editorFolders(home, env)) {
    for (const file of transcriptsAt(editor, 'workspaceStorage/*/GitHub.copilot-chat/transcripts/*'))
      if (ours(openedFolder(join(file, '../../..')))) yield { client: 'copilot', file, session: nameOf(file) };
  }
  const hashes = roots.map((root) => createHash('sha256').update(root).digest('hex'));
  for (const file of transcriptsAt(folders.gemini, 'tmp/*/chats/*')) {
    const { sessionId, projectHash, kind } = firstRow(file);
    const started = readTextIfAny(join(file, '../../.project_root'))?.trim();
    if (kind !== 'subagent' && (ours(started) || hashes.includes(stringOf(projectHash) ?? '')))
      yield { client: 'gemini', file, session: sessionId };
  }
  for (const root of roots) {
    const project = join(folders.cursor, 'projects', root.replace(/[^a-z\d]+/gi, '-').replace(/^-|-$/g, ''));
    for (const file of transcriptsAt(project, 'agent-transcripts/*', 'agent-transcripts/*/*'))
      yield { client: 'cursor', file, session: nameOf(file) };
  }
}

/** The conversations that any client has had in these folders (real paths), oldest first. */
export function findTranscripts(home: string, env: Environment, roots: readonly string[]): Transcript[] {
  return [...search(home, env, roots)]
    .map((found) => ({ ...found, written: statSync(found.file).mtimeMs }))
    .sort((a, b) => a.written - b.written)
    .map(({ client, file, session }) => ({
      client,
      session: stringOf(session) ?? nameOf(file),
      read: (offset) => readTranscript(client, file, offset),
    }));
}
