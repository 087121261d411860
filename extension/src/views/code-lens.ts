import * as vscode from 'vscode';
import { labelText } from '../escape.js';
import { folderOf } from '../folders.js';
import { headline } from '../present.js';
import { commandFor } from '../run.js';
import type { Tacit } from '../tacit.js';

const MOST_PER_LINE = 2;
/** The editor drops a plain space after an icon. */
const [HOLDS, DOUBTED] = ['$(bookmark)\u00a0', '$(warning)\u00a0May be outdated: '];

interface CitedLine {
  line: number;
  text: string;
  commands: vscode.Command[];
}

async function citedLines({ engine }: Tacit, folder: string, document: vscode.TextDocument): Promise<CitedLine[]> {
  const lines = document.getText().split('\n');
  const { path, results } = await engine.call(folder, 'citing', { path: document.uri.fsPath });
  const cited = results.flatMap((memory) =>
    memory.citations
      .filter((place) => place.path === path && place.state !== 'gone')
      .map(({ start, state }) => ({ memory, line: start - 1, state })),
  );
  return Array.from(
    Map.groupBy(cited, ({ line }) => line),
    ([line, here]) => {
      const text = lines[line] ?? '';
      const commands = here.slice(0, MOST_PER_LINE).map(({ memory, state }) => {
        const repeatsCode = text.trim() !== '' && memory.text.startsWith(text.trim());
        const gist = repeatsCode ? `Saved as ${memory.kind}` : labelText(headline(memory, 90));
        const title = (state === 'valid' ? HOLDS : DOUBTED) + gist;
        return commandFor('openMemory', title, { folder, id: memory.id });
      });
      const route = `/?file=${encodeURIComponent(path)}`;
      if (here.length > MOST_PER_LINE)
        commands.push(commandFor('openApp', `${here.length - MOST_PER_LINE} more`, { folder, route }));
      return { line, text, commands };
    },
  );
}

/** Citations are checked against the saved file. In unsaved text, each goes to the nearest line that reads the same. */
function followEdits(cited: CitedLine[], document: vscode.TextDocument): CitedLine[] {
  const lines = document.getText().split('\n');
  return cited.flatMap((each) => {
    const alike = lines.flatMap((text, line) => (text === each.text ? [line] : []));
    const [line] = alike.sort((a, b) => Math.abs(a - each.line) - Math.abs(b - each.line));
    return line === undefined ? [] : [{ ...each, line }];
  });
}

/** Shows each memory above the code that it cites. */
export function showCodeLenses(tacit: Tacit): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  const whenSaved = new WeakMap<vscode.TextDocument, CitedLine[]>();

  async function provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const folder = folderOf(document.uri);
    const { pulse } = tacit.monitor.stateOf(folder ?? null);
    if (!folder || !pulse?.project || !pulse.settings.enabled) return [];
    if (!document.isDirty) whenSaved.set(document, await citedLines(tacit, folder, document));
    return followEdits(whenSaved.get(document) ?? [], document).flatMap(({ line, commands }) =>
      commands.map((command) => new vscode.CodeLens(document.lineAt(line).range, command)),
    );
  }

  const provider = { provideCodeLenses, onDidChangeCodeLenses: changed.event };
  return vscode.Disposable.from(
    vscode.languages.registerCodeLensProvider({ scheme: 'file' }, provider),
    tacit.monitor.onDidChange(() => changed.fire()),
    tacit.monitor.onDidSuspectCode(() => changed.fire()),
  );
}
