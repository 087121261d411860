import * as vscode from 'vscode';
import type { Kind, Scope } from '../../../src/core/memory/memory.js';
import { preview } from '../../../src/core/render/text.js';
import type { OutputOf } from '../../../src/operations/registry.js';
import { labelText } from '../escape.js';
import { chooseFolder, folderOf } from '../folders.js';
import { headline, KIND_ICONS } from '../present.js';
import { confirm, inform, pick, pickAsYouType } from '../prompts.js';
import { run } from '../run.js';
import type { Tacit } from '../tacit.js';

const KINDS: { kind: Exclude<Kind, 'file'>; label: string; description: string; scope?: Scope }[] = [
  { kind: 'context', label: 'Context', description: 'a fact worth knowing' },
  { kind: 'decision', label: 'Decision', description: 'what was chosen, and why' },
  { kind: 'pattern', label: 'Pattern', description: 'how things are done here' },
  { kind: 'bug', label: 'Bug', description: 'a root cause or a pitfall' },
  { kind: 'preference', label: 'Preference', description: 'how you like to work' },
  { kind: 'preference', label: 'Preference for all my projects', description: '', scope: 'user' },
];

interface Selected {
  document: vscode.TextDocument;
  text: string;
  lines: string;
}

function selected(): Selected | undefined {
  const { document, selection } = vscode.window.activeTextEditor ?? {};
  const text = selection && document?.getText(selection);
  if (!document || !text?.trim()) return undefined;
  // Selecting whole lines leaves the cursor at the start of the next one.
  const [first, last] = [selection!.start.line + 1, selection!.end.line + (selection!.end.character === 0 ? 0 : 1)];
  return { document, text, lines: first === last ? `${first}` : `${first}-${last}` };
}

async function chooseText(selection: Selected | undefined): Promise<string> {
  const source = selection
    ? { label: '$(selection) Save the selection itself', text: selection.text }
    : { label: '$(clippy) Save the clipboard', text: await vscode.env.clipboard.readText() };
  const ready = source.text.trim() ? [{ ...source, detail: labelText(preview(source.text)) }] : [];
  const place = selection && `${vscode.workspace.asRelativePath(selection.document.uri)}:${selection.lines}`;
  const options = {
    title: place ? `Capture to memory: ${place}` : 'Capture to memory',
    placeholder: place ? 'Type what to remember about this code' : 'Type what to remember',
  };
  const choices = (typed: string): { label: string; text: string }[] =>
    typed.trim() ? [{ label: '$(edit) Save this note', text: typed }] : ready;
  return (await pickAsYouType(options, choices)).text;
}

/** A citation is anchored in the saved file. */
async function cite({ document, lines }: Selected): Promise<string[] | undefined> {
  if (document.isDirty) {
    const [save, skip] = ['Save and Cite', 'Do Not Cite'];
    const detail = 'Tacit can only follow code that is saved.';
    if ((await confirm('Save the file, to cite the selection?', detail, save, skip)) === skip) return undefined;
    if (!(await document.save())) throw new vscode.CancellationError();
  }
  return [`${document.uri.fsPath}:${lines}`];
}

/** Says what became of a save, including that it may contradict an earlier memory. */
export function outcomeOf({ outcome, redacted, similar: [earlier] }: OutputOf<'remember'>): string {
  return [
    outcome === 'saved' ? 'Saved to memory.' : 'Already in memory.',
    ...(redacted ? ['Secrets or private spans were left out.'] : []),
    ...(earlier ? [`It may repeat or contradict “${headline(earlier, 80)}”.`] : []),
  ].join(' ');
}

export async function capture({ engine, monitor }: Tacit): Promise<void> {
  const selection = selected();
  const folder = await chooseFolder();
  const text = await chooseText(selection);
  const inProject = folder !== null && monitor.stateOf(folder).pulse?.project !== undefined;
  const kinds = KINDS.filter(({ scope }) => inProject || !scope).map(({ kind, ...item }) => ({
    ...item,
    memoryKind: kind,
    iconPath: new vscode.ThemeIcon(KIND_ICONS[kind]),
  }));
  const title = inProject
    ? 'What kind of memory is it?'
    : 'What kind of memory is it? It is saved for all your projects.';
  const { memoryKind: kind, scope = inProject ? 'repo' : 'user' } = await pick(kinds, { title, ignoreFocusOut: true });
  const citable = selection && scope === 'repo' && folderOf(selection.document.uri) === folder;
  const citations = citable ? await cite(selection) : undefined;
  const saved = await engine.call(folder, 'remember', { text, kind, scope, citations });
  inform(outcomeOf(saved), { Open: () => run('openMemory', { folder, id: saved.id }) });
}
