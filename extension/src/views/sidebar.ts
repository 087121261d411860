import * as vscode from 'vscode';
import { codeOf, explain } from '../../../src/core/errors.js';
import type { Engine, Folder } from '../engine.js';
import { allFolders, nameOf } from '../folders.js';
import type { Tacit } from '../tacit.js';
import { memoryRows, reviewRows, type Row, taskRows } from './rows.js';

type Load = (engine: Engine, folder: Folder) => Promise<Row[]>;

const VIEWS: Record<string, Load> = {
  'tacit.memories': memoryRows,
  'tacit.review': reviewRows,
  'tacit.tasks': taskRows,
};

/** A failure shows as a row, since an empty view would say that there is nothing. */
function failureRows(error: unknown): Row[] {
  const item = { label: explain(error), tooltip: explain(error), iconPath: new vscode.ThemeIcon('error') };
  return codeOf(error) === 'no_project' ? [] : [{ item }];
}

async function rowsOf(engine: Engine, load: Load): Promise<Row[]> {
  const groups = await Promise.all(
    allFolders().map(async (folder) => ({
      item: { label: nameOf(folder), collapsibleState: vscode.TreeItemCollapsibleState.Expanded },
      children: await load(engine, folder).catch(failureRows),
    })),
  );
  return groups.length === 1 ? groups[0]!.children : groups.filter(({ children }) => children.length > 0);
}

/** It loads only while it is visible, and redraws only when its rows differ, since every redraw shows a progress bar. */
function showView({ engine, monitor }: Tacit, id: string, load: Load): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  let rows: Promise<Row[]> | undefined;
  let waiting = false;
  const view = vscode.window.createTreeView<Row>(id, {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: ({ item }) => item,
      getChildren: (row) => (row ? row.children : (rows ??= rowsOf(engine, load))),
    },
  });

  function reload(): void {
    if (!rows || !view.visible || waiting) return;
    waiting = true;
    rows = rows.then(async (before) => {
      waiting = false;
      const after = await rowsOf(engine, load);
      if (JSON.stringify(after) === JSON.stringify(before)) return before;
      changed.fire();
      return after;
    });
  }

  return vscode.Disposable.from(
    view,
    view.onDidChangeVisibility(reload),
    monitor.onDidChange(reload),
    monitor.onDidSuspectCode(reload),
  );
}

export const showSidebar = (tacit: Tacit): vscode.Disposable[] =>
  Object.entries(VIEWS).map(([id, load]) => showView(tacit, id, load));
