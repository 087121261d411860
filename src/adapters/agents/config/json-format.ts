import { getNodeValue, type Node } from 'jsonc-parser';
import { runsLauncher } from '../commands.js';
import { type ConfigFormat, type Draft, type Entry, type EntryState, SERVER_NAME } from './entry.js';
import { appendChild, parseJson, removeChild, replaceValue } from './json-edit.js';
import { serverState } from './server-state.js';

/** Of two properties with one name, clients read the last. */
const childNamed = (parent: Node | undefined, key: string): Node | undefined =>
  parent?.type === 'object'
    ? parent.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1]
    : undefined;

const nodeAt = (text: string, path: string[]): Node | undefined => path.reduce(childNamed, parseJson(text));

const containerOf = (text: string, entry: Entry): string[] =>
  entry.kind === 'server' && entry.preferred && nodeAt(text, entry.preferred) ? entry.preferred : entry.within;

/** The hooks in a list, whether they stand in it or in groups. */
function hooksIn(list: Node | undefined): Node[] {
  return (list?.children ?? []).flatMap((item) => {
    const group = childNamed(item, 'hooks');
    return group ? hooksIn(group) : [item];
  });
}

const commandOf = (hook: Node): Node | undefined => childNamed(hook, 'command');

function find(text: string, entry: Entry): Node | undefined {
  const container = nodeAt(text, containerOf(text, entry));
  if (entry.kind === 'server') return childNamed(container, SERVER_NAME);
  if (entry.kind === 'rule') return container?.children?.find((item) => item.value === entry.value);
  return hooksIn(container).find((hook) => runsLauncher(commandOf(hook)?.value));
}

function stateOf(text: string, entry: Entry): EntryState {
  const found = find(text, entry);
  if (!found) return 'absent';
  if (entry.kind === 'server') return serverState(getNodeValue(found), entry.value);
  return entry.kind === 'rule' || commandOf(found)!.value === entry.command ? 'current' : 'outdated';
}

function withContainer(draft: Draft, path: string[], type: 'object' | 'array'): Draft {
  const found = nodeAt(draft.text, path);
  if (found?.type === type) return draft;
  if (found) throw new Error(`expected an ${type} at "${path.join('.')}"`);
  const { text, added } = withContainer(draft, path.slice(0, -1), 'object');
  const parent = nodeAt(text, path.slice(0, -1))!;
  return {
    text: appendChild(text, parent, path.at(-1), type === 'array' ? [] : {}),
    added: [...added, path.join('.')],
  };
}

function withoutEmptyContainers(draft: Draft, path: string[]): Draft {
  const { text, added } = draft;
  const node = added.includes(path.join('.')) ? nodeAt(text, path) : undefined;
  if (!node || text.slice(node.offset + 1, node.offset + node.length - 1).trim()) return draft;
  const rest = { text: removeChild(text, node.parent!), added: added.filter((other) => other !== path.join('.')) };
  return withoutEmptyContainers(rest, path.slice(0, -1));
}

function add(draft: Draft, entry: Entry): Draft {
  const state = stateOf(draft.text, entry);
  if (state === 'current' || state === 'theirs') return draft;
  const found = find(draft.text, entry);
  // In place, since Codex keeps its trust in each hook by position.
  if (found && entry.kind === 'hook')
    return { ...draft, text: replaceValue(draft.text, commandOf(found)!, entry.command) };
  const cleared = found ? { ...draft, text: removeChild(draft.text, found.parent!) } : draft;
  const path = containerOf(draft.text, entry);
  const { text, added } = withContainer(cleared, path, entry.kind === 'server' ? 'object' : 'array');
  return {
    text: appendChild(text, nodeAt(text, path)!, entry.kind === 'server' ? SERVER_NAME : undefined, entry.value),
    added: entry.kind === 'rule' ? [...added, entry.value] : added,
  };
}

/** A server's whole property, or the group that holds nothing but our hook. */
function wholeOf(node: Node): Node {
  const parent = node.parent!;
  if (parent.type === 'property') return parent;
  const isGroup = parent.parent?.children?.[0]?.value === 'hooks';
  return isGroup && parent.children!.length === 1 ? parent.parent.parent! : node;
}

function remove(draft: Draft, entry: Entry): Draft {
  const found = find(draft.text, entry);
  const isTheirs = entry.kind === 'rule' ? !draft.added.includes(entry.value) : stateOf(draft.text, entry) === 'theirs';
  if (!found || isTheirs) return withoutEmptyContainers(draft, containerOf(draft.text, entry));
  const added = draft.added.filter((other) => other !== entry.value);
  return remove({ text: removeChild(draft.text, wholeOf(found)), added }, entry);
}

export const jsonFormat: ConfigFormat = { stateOf, add, remove };
