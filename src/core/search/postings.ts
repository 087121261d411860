// FTS5 keeps the list of memories for each term, but its own BM25 is slow and cannot see a turn's neighbours, so
// scoring happens outside. A memory takes up to eight FTS5 rows, one for each way that a term can occur in it, and
// the row id tells both: one read of a term's list gives all that scoring needs.
import type { Json, Memory, StoredMemory } from '../memory/memory.js';
import type { Store } from '../store/store.js';
import { numbersOf } from './blocks.js';
import { isNote } from './hit.js';
import { analyze, type Term, trimKnownWords } from './terms.js';

const ROLES = 8;
/** By role: how often the term occurs in the text, roughly. Role 0 is a term of a file's path alone. */
export const FREQUENCY = [0, 1, 2, 4, 0, 1, 2, 4];
/** This role and those above it are terms of the heading: the title, tags, or the start of a note. */
export const IN_HEADING = 4;
const HEADING_LENGTH = 160;
const INDEXED_PATHS = 200;
/** In every row of a note, so that notes can be searched without wading through commits. No text yields this term. */
const NOTE_MARK = '§';

export const seqOf = (posting: number): number => posting >>> 3;
export const roleOf = (posting: number): number => posting & (ROLES - 1);

const stringsIn = (value: Json | undefined): string[] =>
  typeof value === 'object' && value ? Object.values(value).flatMap(stringsIn) : value == null ? [] : [String(value)];

export const pathsOf = ({ files, citations }: Memory): string[] => [...files, ...citations.map(({ path }) => path)];

/** All that a memory says. */
export function contentOf({ title, text, details, kind }: Memory): string {
  const content = title && !text.startsWith(title) ? `${title}\n\n${text}` : text;
  // A commit's details are its hash and its author: worth finding by, but no part of what it means.
  return kind === 'commit'
    ? content
    : [content, ...stringsIn(details).filter((part) => !content.includes(part))].join('\n\n');
}

function headingOf({ kind, title, text, tags }: Memory): string {
  const opening = kind === 'turn' ? '' : text.slice(0, HEADING_LENGTH).split('\n', 1)[0];
  return [title ?? opening, ...tags].join(' ');
}

let visit = 0;

/** The terms of a memory by role, and how many it has. */
function rolesOf(memory: Memory): { roles: string[]; length: number } {
  trimKnownWords();
  visit++;
  const held: Term[] = [];
  // Stop words are searched for only when a query has no others, which is worth their space in notes alone.
  const keepsStopWords = isNote(memory);
  const count = (text: string, change: (role: number) => number): number => {
    let length = 0;
    for (const term of analyze(text)) {
      if (!term.stop) length++;
      else if (!keepsStopWords) continue;
      if (term.visit !== visit) held.push(term);
      term.tally = change(term.visit === visit ? term.tally : 0);
      term.visit = visit;
    }
    return length;
  };
  const content = contentOf(memory);
  const length = count(content, (role) => Math.min(role + 1, IN_HEADING - 1));
  // One Han character is often a whole word.
  count(content.match(/[\u3400-\u9fff]/g)?.join(' ') ?? '', (role) => role || 1);
  if (memory.kind === 'commit') count(stringsIn(memory.details).join(' '), (role) => role || 1);
  count(headingOf(memory), (role) => (role || 1) | IN_HEADING);
  count(pathsOf(memory).slice(0, INDEXED_PATHS).join(' '), (role) => role);
  const roles: string[][] = [];
  for (const { text, tally } of held) (roles[tally] ??= []).push(text);
  return { roles: roles.map((terms) => terms.join(' ')), length };
}

function writePostings(store: Store, memory: StoredMemory, sql: string): number {
  const { roles, length } = rolesOf(memory);
  const mark = isNote(memory) ? `${NOTE_MARK} ` : '';
  for (const [role, terms] of roles.entries()) if (terms) store.run(sql, memory.seq * ROLES + role, mark + terms);
  return length;
}

/** Returns the memory's length in terms. */
export const addPostings = (store: Store, memory: StoredMemory): number =>
  writePostings(store, memory, 'INSERT INTO keywords (rowid, terms) VALUES (?, ?)');

export function removePostings(store: Store, memory: StoredMemory): void {
  writePostings(store, memory, `INSERT INTO keywords (keywords, rowid, terms) VALUES ('delete', ?, ?)`);
}

/** Ways to look a term up. It holds no ASCII punctuation, so quotes are enough to keep it from being read as syntax. */
const EXACT = (term: string): string => `"${term}"`;
export const PREFIX = (term: string): string => `"${term}"*`;
export const NOTES = (term: string): string => `"${term}" AND "${NOTE_MARK}"`;

export function postingsOf(store: Store, term: string, lookup = EXACT): Uint32Array {
  return new Uint32Array(numbersOf(store, 'rowid', 'keywords (?)', lookup(term)));
}
