import { isAbsolute, join, normalize } from 'node:path';
import * as z from 'zod/mini';
import { validate } from '../../core/validate.js';
import { applicationData, clientFolders, editorFolders } from '../agents/client-folders.js';
import { maybeText, rows } from './fields.js';
import { entriesOf, filesAt, modifiedAt, readSettings, readText } from './files.js';
import { type Content, type Item, itemsAt, type Setting, type Source } from './source.js';

const FILE_NAMES = ['memory.jsonl', 'memory.json'];
const PACKAGE = join('node_modules', '@modelcontextprotocol', 'server-memory', 'dist');
/** Quotes inside a JSON string are escaped, so this matches only where an object starts. */
const RECORD_START = /(?=\{\s*"type"\s*:)/;

const entitySchema = z.object({ name: z.string(), entityType: maybeText, observations: z.array(z.string()) });
const relationSchema = z.object({ from: z.string(), to: z.string(), relationType: z.string() });
const graphSchema = z.object({ entities: rows, relations: z._default(rows, []) });

function fromRow(row: unknown, time: string): Content[] {
  const note = (text: string, type?: string | null): Content => ({
    key: text,
    record: { text, tags: type ? [type] : [], time },
  });
  if (row instanceof Object && ('relationType' in row || 'from' in row)) {
    const { from, to, relationType } = validate(relationSchema, row, 'relation');
    return [note(`${from} ${relationType.replaceAll('_', ' ')} ${to}`)];
  }
  const { name, entityType, observations } = validate(entitySchema, row, 'entity');
  if (!observations.length) return [note(entityType ? `${name} (${entityType})` : name, entityType)];
  return observations.map((observation) => note(`${name}: ${observation}`, entityType));
}

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** Servers that write at once leave lines torn or run together. Whatever is whole in them is kept. */
export function fromGraphText(text: string, file: string, time: string): Item[] {
  const whole = parsed(text);
  const graph = graphSchema.safeParse(Array.isArray(whole) ? { entities: whole } : whole).data;
  if (graph)
    return [...graph.entities, ...graph.relations].flatMap((row, at) =>
      itemsAt(`${file}, entry ${at + 1}`, () => fromRow(row, time)),
    );
  return text.split('\n').flatMap((line, at) =>
    (parsed(line) === undefined ? line.split(RECORD_START) : [line])
      .filter((piece) => piece.trim())
      .flatMap((piece) =>
        itemsAt(`${file}:${at + 1}`, () => {
          const row = parsed(piece);
          return row === undefined ? { fault: 'The record is torn or is not JSON.' } : fromRow(row, time);
        }),
      ),
  );
}

const servers = z.optional(z.record(z.string(), z.object({ env: z.optional(z.record(z.string(), z.unknown())) })));
const clientSchema = z.object({
  mcpServers: servers,
  servers,
  /** Where `claude mcp add` puts a server by default. */
  projects: z.optional(z.record(z.string(), z.object({ mcpServers: servers }))),
});

function configuredFiles({ home, env, roots }: Setting): unknown[] {
  const { claudeState, cursor, gemini } = clientFolders(home, env);
  const configs = [
    ...roots.flatMap((root) => ['.mcp.json', '.vscode/mcp.json', '.cursor/mcp.json'].map((name) => join(root, name))),
    join(claudeState, '.claude.json'),
    join(cursor, 'mcp.json'),
    join(gemini, 'settings.json'),
    ...editorFolders(home, env).map((user) => join(user, 'mcp.json')),
    join(applicationData(home, env), 'Claude', 'claude_desktop_config.json'),
  ];
  return configs.flatMap((file) => {
    const config = readSettings(file, clientSchema);
    const ofProject = Object.entries(config?.projects ?? {}).filter(([folder]) => roots.includes(normalize(folder)));
    return [config?.mcpServers, config?.servers, ...ofProject.map(([, { mcpServers }]) => mcpServers)]
      .flatMap((group) => Object.values(group ?? {}))
      .map((server) => server.env?.MEMORY_FILE_PATH);
  });
}

function usualPlaces(setting: Setting): string[] {
  const { home, env, roots } = setting;
  const npmCache =
    env.npm_config_cache || (env.LOCALAPPDATA ? join(env.LOCALAPPDATA, 'npm-cache') : join(home, '.npm'));
  const installs = [...roots, ...entriesOf(join(npmCache, '_npx'))].map((folder) => join(folder, PACKAGE));
  const named = [env.MEMORY_FILE_PATH, ...configuredFiles(setting)]
    .filter((path) => typeof path === 'string')
    .map((path) => path.replace('${workspaceFolder}', () => roots[0] ?? ''));
  return [
    ...named.filter((path) => isAbsolute(path)),
    ...installs.flatMap((folder) =>
      [...FILE_NAMES, ...named.filter((path) => path && !isAbsolute(path))].map((name) => join(folder, name)),
    ),
  ];
}

export const mcpMemory: Source = {
  usualPlaces,
  hint: "Name the server's memory.jsonl.",
  read: (path) =>
    filesAt(path, /^memory\.jsonl?$/).flatMap((file) =>
      itemsAt(file, () => fromGraphText(readText(file, { mayBeTorn: true }), file, modifiedAt(file))),
    ),
};
