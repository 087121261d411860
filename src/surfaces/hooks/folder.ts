import { existsSync, realpathSync } from 'node:fs';
import type { HookInput } from '../../adapters/agents/hook-protocol.js';
import { findRepository } from '../../adapters/git/layout.js';
import { folderOfChat } from '../editor/chat-folder.js';

const repositoryOf = (folder: string, home: string): string | undefined =>
  existsSync(folder) ? findRepository(realpathSync.native(folder), home)?.commonDir : undefined;

/**
 * The folder that a conversation belongs to. Claude Code's `cwd` follows the agent's shell, which is right in a
 * worktree. Anywhere else, such as a submodule, it would hand the whole conversation to another project. VS Code's
 * is always the first folder of its window.
 */
export function folderOf(
  { client, transcript, cwd = process.cwd() }: Pick<HookInput, 'client' | 'transcript' | 'cwd'>,
  home: string,
): string {
  if (client === 'copilot') return folderOfChat(transcript) ?? cwd;
  const started = client === 'claude' ? process.env.CLAUDE_PROJECT_DIR : undefined;
  if (!started || started === cwd || started === home || !existsSync(started)) return cwd;
  const repository = repositoryOf(started, home);
  return repository && repository === repositoryOf(cwd, home) ? cwd : started;
}
