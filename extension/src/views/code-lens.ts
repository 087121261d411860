import * as vscode from 'vscode';
import { folderOf } from '../folders.js';
import { labelText } from '../escape.js';
import { headline } from '../present.js';
import { commandFor } from '../run.js';
import type { Tacit } from '../tacit.js';

const MOST_PER_LINE = 2;

/** Shows each memory above the code that it cites. */
export function showCodeLenses({ engine, monitor }: Tacit): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();

  async function provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const folder = folderOf(document.uri);
    const { pulse } = monitor.stateOf(folder ?? null);
    if (!folder || !pulse?.project || !pulse.settings.enabled) return [];
    const { path, results } = await engine.call(folder, 'citing', { path: document.uri.fsPath });
    const cited = results.flatMap((memory) =>
      memory.citations
        .filter((place) => place.path === path && place.state !== 'gone')
        .map(({ start, state }) => ({ memory, start, state })),
    );
    return [...new Set(cited.map(({ start }) => start))].flatMap((line) => {
      const here = cited.filter(({ start }) => start === line);
      const commands = here.slice(0, MOST_PER_LINE).map(({ memory, state }) => {
        const mark = state === 'valid' ? '$(library)' : '$(warning) Code changed since:';
        return commandFor('openMemory', `${mark} ${labelText(headline(memory, 70))}`, { folder, id: memory.id });
      });
      const route = `/?file=${encodeURIComponent(path)}`;
      if (here.length > MOST_PER_LINE)
        commands.push(commandFor('openApp', `${here.length - MOST_PER_LINE} more`, { folder, route }));
      return commands.map((command) => new vscode.CodeLens(new vscode.Range(line - 1, 0, line - 1, 0), command));
    });
  }

  return vscode.Disposable.from(
    vscode.languages.registerCodeLensProvider(
      { scheme: 'file' },
      { provideCodeLenses, onDidChangeCodeLenses: changed.event },
    ),
    monitor.onDidChange(() => changed.fire()),
    monitor.onDidSuspectCode(() => changed.fire()),
  );
}
