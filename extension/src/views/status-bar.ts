import * as vscode from 'vscode';
import { labelText } from '../escape.js';
import { likelyFolder } from '../folders.js';
import type { FolderState } from '../monitor.js';
import { commandFor } from '../run.js';
import type { Tacit } from '../tacit.js';
import type { CommandName } from '../../manifest/commands.js';

interface Appearance {
  text: string;
  tooltip: string;
  command?: CommandName;
  trouble?: boolean;
}

function appearanceOf({ pulse, search, problem }: FolderState, agreed: boolean | undefined): Appearance {
  if (problem) return { text: '$(error) Tacit: cannot open', tooltip: problem, trouble: true };
  if (pulse?.settings.enabled === false)
    return {
      text: '$(circle-slash) Tacit: off',
      tooltip: 'Nothing is saved or recalled. Click to turn it on.',
      command: 'toggle',
    };
  if (!vscode.workspace.isTrusted)
    return { text: '$(shield) Tacit: restricted', tooltip: "Trust this workspace to use its project's memory." };
  if (agreed === false)
    return { text: '$(plug) Tacit: setup needed', tooltip: 'Click to give Copilot Chat a memory.', command: 'setup' };
  if (!search) return { text: '$(bookmark) Tacit', tooltip: 'Starting' };
  const tooltip = search.reason ?? 'Search goes by meaning and by words.';
  return search.mode === 'unreachable'
    ? { text: '$(warning) Tacit: embedder unreachable', tooltip, trouble: true }
    : { text: `$(bookmark) Tacit: ${search.mode}`, tooltip };
}

export function showStatusBar({ monitor, connection }: Tacit): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Right);
  item.name = 'Tacit';
  const update = (): void => {
    const {
      text,
      tooltip,
      command = 'status',
      trouble,
    } = appearanceOf(monitor.stateOf(likelyFolder()), connection.agreed);
    item.text = text;
    item.tooltip = labelText(tooltip);
    item.command = commandFor(command, 'Tacit');
    item.backgroundColor = trouble ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
  };
  update();
  item.show();
  return vscode.Disposable.from(
    item,
    monitor.onDidChange(update),
    connection.onDidChange(update),
    vscode.window.onDidChangeActiveTextEditor(update),
  );
}
