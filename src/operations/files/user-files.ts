import { ROOTS } from '../../core/files/paths.js';
import { FileTree } from '../../core/files/tree.js';
import { escapeDelimiters } from '../../core/render/for-model.js';
import { clipToTokens } from '../../core/render/text.js';
import type { Workspace } from '../workspace/workspace.js';

const LINES = 200;

/** The first 200 lines of the user's memory files, for the start of a conversation. Empty when there are none. */
export async function userMemoryFiles(workspace: Workspace, tokens: number): Promise<string> {
  const store = await workspace.existingStore('user');
  const files = store ? new FileTree(store, { scope: 'user', author: workspace.caller.author }).under(ROOTS.user) : [];
  if (!files.length) return '';
  const lines = files.flatMap(({ path, text }) =>
    text
      .trimEnd()
      .split(/\r?\n/)
      .map((line, index) => (index ? line : `## ${path}\n${line}`)),
  );
  const start = escapeDelimiters(lines.slice(0, LINES).join('\n'));
  const shown = clipToTokens(start, tokens);
  const cut = shown !== start || lines.length > LINES;
  return `<memory-files>\n${shown}${cut ? '\n[More is in /memories; use the memory_files tool.]' : ''}\n</memory-files>`;
}
