// How a memory looks in the editor's lists, hovers and chat.
import * as vscode from 'vscode';
import type { Kind } from '../../src/core/memory/memory.js';
import { type Place, placeName, sourceOf } from '../../src/core/render/for-model.js';
import { age, preview } from '../../src/core/render/text.js';
import type { Result } from '../../src/operations/results.js';
import { labelText, markdownText } from './escape.js';

export const KIND_ICONS: Record<Kind, string> = {
  decision: 'law',
  pattern: 'symbol-structure',
  context: 'note',
  bug: 'bug',
  preference: 'person',
  summary: 'book',
  task: 'tasklist',
  commit: 'git-commit',
  turn: 'comment',
  file: 'file',
};

const HOVER_CHARACTERS = 1500;
const PAST_LINE_END = 100_000;

export const headline = ({ title, text }: Pick<Result, 'title' | 'text'>, length = 100): string =>
  preview(title ?? text, length);

/** Its kind, source and age, and how far it can be trusted. */
export function about(memory: Result): string {
  const { kind, scope, time, labels } = memory;
  const what = kind === 'commit' || kind === 'turn' ? sourceOf(memory) : `${kind} · ${sourceOf(memory)}`;
  return [what, ...(scope === 'user' ? ['all projects'] : []), age(time), ...labels].join(' · ');
}

export const citationName = (citation: Result['citations'][number]): string =>
  citation.wholeFile ? citation.path : placeName(citation);

export const pickItem = (memory: Result): vscode.QuickPickItem & { memory: Result } => ({
  memory,
  label: labelText(headline(memory)),
  iconPath: new vscode.ThemeIcon(KIND_ICONS[memory.kind]),
  detail: labelText([about(memory), ...memory.citations.slice(0, 2).map(citationName)].join(' · ')),
});

export function hoverOf(memory: Result): vscode.MarkdownString {
  const { text, citations } = memory;
  const shown = text.length > HOVER_CHARACTERS ? `${text.slice(0, HOVER_CHARACTERS)}…` : text;
  const hover = new vscode.MarkdownString(markdownText(shown).replace(/\n[ \t]*/g, '  \n'));
  hover.appendMarkdown(`\n\n*${markdownText(about(memory))}*`);
  for (const citation of citations.slice(0, 3)) {
    hover.appendMarkdown(`\n\n${markdownText(citationName(citation))} (${citation.state})`);
    if (citation.diff) hover.appendCodeblock(citation.diff, 'diff');
  }
  return hover;
}

export function locationOf(root: string, { path, start = 1, end = start }: Place): vscode.Location {
  const range = new vscode.Range(start - 1, 0, end - 1, PAST_LINE_END);
  return new vscode.Location(vscode.Uri.joinPath(vscode.Uri.file(root), path), range);
}
