// Like terms, entities are computed again to erase a memory from the index: a change here needs a migration.
import type { Details, Memory } from '../memory/memory.js';
import { STOP_WORDS } from './words.js';

export const ENTITY_TYPES = ['file', 'symbol', 'tag', 'name', 'task', 'conversation'] as const;

/** Something that several memories can be about: a node of the graph. */
export interface Entity {
  type: (typeof ENTITY_TYPES)[number];
  name: string;
}

const MOST_MENTIONS = 24;
const MOST_FILES = 50;
const SCANNED_CHARACTERS = 20_000;
const MENTION = new RegExp(
  String.raw`(?<![\w./@-])(?:` +
    [
      String.raw`((?:[\w.@-]{1,80}/){1,12}[\w.-]{1,80}\.[a-z]\w{0,5})`,
      String.raw`((?<=\x60)[A-Za-z_][\w.-]{2,60}(?=(?:\(\))?\x60)|_*[a-z][a-z\d]*(?:[A-Z]|_[a-z])\w*|[A-Z][A-Z\d]+_\w+|[a-z]\w{2,}(?=\(\)))`,
      String.raw`([A-Z]{2,10}-\d+|#\d{2,}|[A-Z][a-z\d]*[A-Z]\w+|(?<=[a-z,] )[A-Z][a-z]{2,})`,
    ].join('|') +
    String.raw`)\b`,
  'g',
);

/** A tag, a symbol and a name that are spelt alike are one node. */
export const keyOf = ({ type, name }: Entity): string =>
  type === 'tag' || type === 'symbol' || type === 'name' ? `name:${name.toLowerCase()}` : `${type}:${name}`;

function mentionsIn(text: string): Entity[] {
  const mentions: Entity[] = [];
  for (const [name, path, symbol] of text.slice(0, SCANNED_CHARACTERS).matchAll(MENTION)) {
    if (STOP_WORDS.has(name.toLowerCase())) continue;
    if (mentions.push({ type: path ? 'file' : symbol ? 'symbol' : 'name', name }) === MOST_MENTIONS) break;
  }
  return mentions;
}

/** A summary written by a model lists the things that it is about, and relations between them. */
function namesIn({ entities, relations }: Details = {}): string[] {
  const ends = [relations]
    .flat()
    .flatMap((link) => (link && typeof link === 'object' && 'from' in link ? [link.from, link.to] : []));
  return [entities, ends].flat().filter((name) => typeof name === 'string');
}

/** What a memory is about. May name an entity twice. */
export function entitiesOf(memory: Memory): Entity[] {
  const entities: Entity[] = [];
  const add = (type: Entity['type'], name: string | undefined): unknown => name && entities.push({ type, name });
  for (const tag of memory.tags) add('tag', tag);
  for (const { path, symbol } of memory.citations) {
    add('file', path);
    add('symbol', symbol);
  }
  for (const path of memory.files.slice(0, MOST_FILES)) add('file', path);
  add('task', memory.kind === 'task' ? memory.id : memory.task);
  add('conversation', memory.session);
  for (const name of namesIn(memory.details).slice(0, MOST_MENTIONS)) add('name', name);
  return entities.concat(mentionsIn(memory.text));
}
