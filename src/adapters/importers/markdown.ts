import { existsSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathWithin } from '../project/find.js';
import { decisionOf, isDecisionRecord, linkDecisions } from './decision-records.js';
import { filesAt, modifiedAt, readProse } from './files.js';
import { parseMarkdown } from './markdown-document.js';
import { notesOf } from './markdown-notes.js';
import { type Content, itemsAt, type Source } from './source.js';
import { readTime } from './times.js';

const INSTRUCTIONS = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md', '.github/copilot-instructions.md'];
const DECISION_FOLDERS = ['', 'doc', 'docs', 'doc/architecture', 'docs/architecture'].flatMap((parent) =>
  ['adr', 'adrs', 'decisions'].map((name) => join(parent, name)),
);
/** What memory tools write into instruction files is a copy of memory, or a note on how to use it. */
const GENERATED = /<!-- (tacit|copilot-memory):(?:begin|start)\b(?:(?!<!-- \1:)[^])*<!-- \1:end -->/g;

function fromFile(file: string, root: string | undefined): Content | Content[] {
  if (/(^|[-_.])template\.md$/i.test(basename(file))) return { leftOut: 'templates' };
  const document = parseMarkdown(readProse(file).replace(GENERATED, ''));
  const { fields, body } = document;
  const path = root && pathWithin(root, file);
  const shared = {
    title: fields.get('title')?.[0],
    tags: fields.get('tags')?.flatMap((tags) => tags.split(',')),
    files: path ? [path] : [],
    time: readTime((fields.get('date') ?? fields.get('created'))?.[0]) ?? modifiedAt(file),
  };
  if (isDecisionRecord(file, document)) return decisionOf(path ?? file, document, shared);
  const isInstruction = INSTRUCTIONS.some((name) => basename(name).toLowerCase() === basename(file).toLowerCase());
  const notes = notesOf(path ?? file, body, { ...shared, kind: isInstruction ? 'pattern' : 'context' });
  return notes.length ? notes : { leftOut: 'empty files' };
}

export const markdown: Source = {
  usualPlaces: ({ roots: [root] }) =>
    root
      ? [...INSTRUCTIONS, ...DECISION_FOLDERS]
          .map((path) => join(root, path))
          // A repository's link must not bring in a file from elsewhere on the machine.
          .filter((path) => !existsSync(path) || pathWithin(root, realpathSync.native(path)) !== undefined)
      : [],
  hint: 'Name a Markdown file, or a folder of them.',
  read: (path, { roots, scope }) =>
    linkDecisions(
      filesAt(path, /\.(md|markdown|mdx)$/i).flatMap((file) =>
        itemsAt(file, () => fromFile(file, scope === 'repo' ? roots[0] : undefined)),
      ),
    ),
};
