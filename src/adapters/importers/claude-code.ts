import { basename, dirname, join } from 'node:path';
import { parse } from 'jsonc-parser';
import { readTextIfAny } from '../../core/disk.js';
import { pathWithin } from '../project/find.js';
import { lines } from './fields.js';
import { filesAt, isFolder, modifiedAt, readProse } from './files.js';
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

function usualPlaces({ home, env, roots }: Setting): string[] {
  const config = env.CLAUDE_CONFIG_DIR || join(home, '.claude');
  const settings = [
    ...roots.map((root) => join(root, '.claude', 'settings.local.json')),
    join(config, 'settings.json'),
  ];
  const chosen = settings
    .map(
      (file) =>
        (parse(readTextIfAny(file) ?? '') as { autoMemoryDirectory?: unknown } | undefined)?.autoMemoryDirectory,
    )
    .filter((folder) => typeof folder === 'string')
    .map((folder) => folder.replace(/^~/, () => home));
  return [...chosen, ...roots.map((root) => join(config, 'projects', root.replace(/[^a-z\d]/gi, '-'), 'memory'))];
}

export const claudeCode: Source = {
  usualPlaces,
  hint: 'Name the folder that holds MEMORY.md.',
  read: (path) =>
    filesAt(path, /\.md$/i).flatMap((file) =>
      itemsAt(file, () => fromFile(file, pathWithin(isFolder(path) ? path : dirname(path), file)!)),
    ),
};
