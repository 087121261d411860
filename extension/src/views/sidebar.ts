import * as vscode from 'vscode';
import { codeOf, explain } from '../../../src/core/errors.js';
import type { Engine, Folder } from '../engine.js';
import { allFolders, nameOf } from '../folders.js';
import type { Tacit } from '../tacit.js';
import { memoryRows, reviewRows, type Row, taskRows } from './rows.js';

type Load = (engine: Engine, folder: Folder) => Promise<Row[]>;

const SETTLE_MS = 300;

/** A failure shows as a row, since an empty view would say that there is nothing. */
const failureRow = (error: unknown): Row => ({
  item: { label: explain(error), tooltip: explain(error), iconPath: new vscode.ThemeIcon('error') },
});

function folderRows(engine: Engine, load: Load): Row[] {
  return allFolders().map((folder) => ({
    item: { label: nameOf(folder), collapsibleState: vscode.TreeItemCollapsibleState.Expanded },
    children: () => load(engine, folder),
  }));
}

export function showSidebar({ engine, monitor }: Tacit): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  const provider = (load: Load): vscode.TreeDataProvider<Row> => ({
    onDidChangeTreeData: changed.event,
    getTreeItem: ({ item }) => item,
    getChildren(row) {
      const [only, ...others] = allFolders();
      if (!row && others.length > 0) return folderRows(engine, load);
      return (row ? row.children?.() : load(engine, only!))?.catch((error) =>
        codeOf(error) === 'no_project' ? [] : [failureRow(error)],
      );
    },
  });
  let timer: NodeJS.Timeout | undefined;
  const reload = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => changed.fire(), SETTLE_MS);
  };
  return vscode.Disposable.from(
    vscode.window.registerTreeDataProvider('tacit.memories', provider(memoryRows)),
    vscode.window.registerTreeDataProvider('tacit.review', provider(reviewRows)),
    vscode.window.registerTreeDataProvider('tacit.tasks', provider(taskRows)),
    monitor.onDidChange(reload),
    monitor.onDidSuspectCode(reload),
  );
}
