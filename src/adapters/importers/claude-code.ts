import { basename, dirname, isAbsolute, join } from 'node:path';
import * as z from 'zod/mini';
import { clientFolders } from '../agents/client-folders.js';
import { fromHome } from '../from-home.js';
import { pathWithin } from '../project/find.js';
import { lines } from './fields.js';
import { entriesOf, filesAt, isFolder, modifiedAt, readProse, readSettings } from './files.js';
import { parseMarkdown } from './markdown-document.js';
import { notesOf } from './markdown-notes.js';
import { type Content, itemsAt, type Setting, type Source } from './source.js';

/** A line of MEMORY.md that only points at a topic file, which is imported itself. */
const POINTER = /^[-*] +\[[^\]\n]*\]\([^):\n]+\.md\).*$/gm;

function fromFile(file: string, name: string): Content | Content[] {
  const { fields, body } = parseMarkdown(readProse(file));
  const [title, description, type] = ['name', 'description', 'type'].map((field) => fields.get(field)?.[0]);
  const time = modifiedAt(file);
  if (title ?? description) {
    const kind = type === 'user' || type === 'feedback' ? 'preference' : 'context';
    return { key: name, record: { kind, title, text: lines(description, body), time } };
  }
  if (basename(file) !== 'MEMORY.md') return notesOf(name, body, { time });
  return notesOf(name, body.replace(POINTER, ''), { time }).filter(({ record }) => record.text !== record.title);
}

const settingsSchema = z.object({ autoMemoryDirectory: z.string() });

/** A name past this length is cut and given a hash, which is not documented. */
const LONGEST_NAME = 200;

function projectFolder(projects: string, root: string): string {
  const name = root.normalize('NFC').replace(/[^a-z\d]/gi, '-');
  const start = join(projects, `${name.slice(0, LONGEST_NAME)}-`);
  const cut = name.length > LONGEST_NAME ? entriesOf(projects).filter((folder) => folder.startsWith(start)) : [];
  return cut.length === 1 ? cut[0]! : join(projects, name);
}

function usualPlaces({ home, env, roots }: Setting): string[] {
  const config = clientFolders(home, env).claude;
  const chosen = [...roots.map((root) => join(root, '.claude', 'settings.local.json')), join(config, 'settings.json')]
    .flatMap((file) => readSettings(file, settingsSchema)?.autoMemoryDirectory ?? [])
    .map((folder) => fromHome(folder, home))
    // Claude Code ignores a relative one.
    .filter((folder) => isAbsolute(folder));
  return [...chosen, ...roots.map((root) => join(projectFolder(join(config, 'projects'), root), 'memory'))];
}

export const claudeCode: Source = {
  usualPlaces,
  hint: 'Name the folder that holds MEMORY.md.',
  read(path, { scope }) {
    const nameOf = (file: string): string =>
      scope === 'user' ? file : pathWithin(isFolder(path) ? path : dirname(path), file)!;
    return filesAt(path, /\.md$/i).flatMap((file) => itemsAt(file, () => fromFile(file, nameOf(file))));
  },
};
