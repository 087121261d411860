// What the sidebar's views hold.
import * as vscode from 'vscode';
import type { Kind } from '../../../src/core/memory/memory.js';
import { age, preview } from '../../../src/core/render/text.js';
import type { Result } from '../../../src/operations/results.js';
import { actionsFor } from '../commands/memory.js';
import type { Engine, Folder } from '../engine.js';
import { headline, hoverOf, KIND_ICONS } from '../present.js';
import { commandFor } from '../run.js';
import type { Target } from '../tacit.js';

/** A menu hands the row to its command, so a row is a `Target` too. */
export interface Row extends Partial<Target> {
  item: vscode.TreeItem;
  children?: Row[];
}

const SHOWN = 50;
const NOTES: Kind[] = ['decision', 'pattern', 'context', 'bug', 'preference', 'summary', 'file'];
const GROUPS = [
  ['Commits', 'commit'],
  ['Chats', 'turn'],
] as const;

function memoryRow(folder: Folder, memory: Result): Row {
  const { id, kind, scope, time, labels, concerns, pinned } = memory;
  const item = {
    label: headline(memory),
    description: [...(scope === 'user' ? ['all projects'] : []), ...labels, age(time)].join(' · '),
    tooltip: hoverOf(memory),
    iconPath: concerns.length
      ? new vscode.ThemeIcon('warning', new vscode.ThemeColor('list.warningForeground'))
      : new vscode.ThemeIcon(pinned ? 'pinned' : KIND_ICONS[kind]),
    contextValue: actionsFor(memory).join(' '),
    command: commandFor('openMemory', 'Open', { folder, id }),
  };
  return { folder, id, item };
}

const moreRow = (folder: Folder, route: string): Row => ({
  item: {
    label: 'Show all…',
    iconPath: new vscode.ThemeIcon('ellipsis'),
    command: commandFor('openApp', 'Show all', { folder, route }),
  },
});

async function latest(engine: Engine, folder: Folder, kind: Kind[]): Promise<Row[]> {
  const { results, more } = await engine.call(folder, 'list', { kind, limit: SHOWN });
  return [...results.map((memory) => memoryRow(folder, memory)), ...(more ? [moreRow(folder, '/')] : [])];
}

/** Pinned memories, the latest notes, and then what was captured wholesale, folded. */
export async function memoryRows(engine: Engine, folder: Folder): Promise<Row[]> {
  const { results: pinned } = await engine.call(folder, 'list', { pinned: true, limit: SHOWN });
  const notes = (await latest(engine, folder, NOTES)).filter((row) => !pinned.some(({ id }) => id === row.id));
  const rows = [...pinned.map((memory) => memoryRow(folder, memory)), ...notes];
  for (const [label, kind] of GROUPS) {
    const children = await latest(engine, folder, [kind]);
    if (children.length === 0) continue;
    const iconPath = new vscode.ThemeIcon(KIND_ICONS[kind]);
    rows.push({
      item: { label, iconPath, collapsibleState: vscode.TreeItemCollapsibleState.Collapsed },
      children,
    });
  }
  return rows;
}

export async function reviewRows(engine: Engine, folder: Folder): Promise<Row[]> {
  const { results, total } = await engine.call(folder, 'review', { limit: SHOWN });
  const { proposals } = await engine.call(folder, 'proposals', {});
  const waiting = proposals.map(({ id, text, scope }) => {
    const description = scope === 'user' ? 'save for all projects?' : 'save?';
    const iconPath = new vscode.ThemeIcon('question');
    return {
      folder,
      id,
      item: { label: preview(text), description, tooltip: text, iconPath, contextValue: 'accept dismiss' },
    };
  });
  const suggested = (await engine.call(folder, 'shareProposals', {})).results.map((memory) => {
    const row = memoryRow(folder, memory);
    return { ...row, item: { ...row.item, description: 'share with the team?', contextValue: 'share keepPrivate' } };
  });
  const doubted = results.map((memory) => memoryRow(folder, memory));
  return [...waiting, ...suggested, ...doubted, ...(total > SHOWN ? [moreRow(folder, '/review')] : [])];
}

export async function taskRows(engine: Engine, folder: Folder): Promise<Row[]> {
  const { tasks } = await engine.call(folder, 'listTasks', {});
  return tasks.map(({ id, title, state, time }) => ({
    folder,
    id,
    item: {
      label: title,
      description: state === 'active' ? 'active' : age(time),
      iconPath: new vscode.ThemeIcon(state === 'active' ? 'play-circle' : 'circle-large-outline'),
      contextValue: state === 'active' ? 'finishTask' : 'switchTask finishTask',
      command: commandFor('openApp', 'Open', { folder, route: '/tasks' }),
    },
  }));
}
