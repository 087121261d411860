// A TOML library drops comments when it writes, so our table is added and cut as text, and the result is checked.
import { isDeepStrictEqual } from 'node:util';
import { parse, stringify, TomlError } from 'smol-toml';
import { type Fields, fieldsOf } from '../json-values.js';
import { type ConfigFormat, type Draft, type Entry, type EntryState, SERVER_NAME } from './entry.js';
import { serverState } from './server-state.js';

export function parseToml(text: string): Fields {
  try {
    return parse(text);
  } catch (cause) {
    // The library's message goes on to quote the file, which may hold tokens.
    throw cause instanceof TomlError
      ? new Error(`${cause.message.split('\n', 1)[0]} on line ${cause.line}`, { cause })
      : cause;
  }
}

function split(text: string, { within: [table] }: Entry): { ours: unknown; theirs: unknown } {
  const { [table!]: servers, ...settings } = parseToml(text);
  const { [SERVER_NAME]: ours, ...others } = fieldsOf(servers);
  return { ours, theirs: [settings, others] };
}

const stateOf = (text: string, entry: Entry): EntryState => serverState(split(text, entry).ours, entry.value);

/** Cuts our tables with the blank line above each. Comments after a table's last key belong to what follows. */
function cut(text: string, entry: Entry): string {
  const header = new RegExp(`^\\s*\\[\\s*${entry.within[0]}\\s*\\.\\s*["']?${SERVER_NAME}["']?\\s*[.\\]]`);
  const kept: string[] = [];
  let inOurs = false;
  for (const line of text.split(/(?<=\n)/)) {
    if (/^\s*\[/.test(line)) inOurs = header.test(line);
    if (header.test(line) && kept.at(-1)?.trim() === '') kept.pop();
    if (!inOurs || /^\s*(#|$)/.test(line)) kept.push(line);
  }
  const [before, after] = [split(text, entry), split(kept.join(''), entry)];
  if (after.ours !== undefined || !isDeepStrictEqual(before.theirs, after.theirs))
    throw new Error(`the ${SERVER_NAME} server is not in a table of its own`);
  return kept.join('');
}

const FINAL_LINE_END = 'final line end';

function add(draft: Draft, entry: Entry): Draft {
  const state = stateOf(draft.text, entry);
  if (state === 'current' || state === 'theirs') return draft;
  const rest = state === 'outdated' ? cut(draft.text, entry) : draft.text;
  const unended = rest !== '' && !rest.endsWith('\n');
  const table = `${unended ? '\n' : ''}${rest && '\n'}[${entry.within[0]}.${SERVER_NAME}]\n${stringify(entry.value).trim()}\n`;
  const text = rest + (rest.includes('\r\n') ? table.replaceAll('\n', '\r\n') : table);
  try {
    parseToml(text);
  } catch (cause) {
    throw new Error(`${entry.within[0]} is not written as [${entry.within[0]}.<name>] tables, so none can be added`, {
      cause,
    });
  }
  return { text, added: unended ? [...draft.added, FINAL_LINE_END] : draft.added };
}

function remove(draft: Draft, entry: Entry): Draft {
  if (['absent', 'theirs'].includes(stateOf(draft.text, entry))) return draft;
  const text = cut(draft.text, entry);
  return { text: draft.added.includes(FINAL_LINE_END) ? text.replace(/\r?\n$/, '') : text, added: [] };
}

export const tomlFormat: ConfigFormat = { stateOf, add, remove };
