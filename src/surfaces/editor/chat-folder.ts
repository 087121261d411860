// VS Code starts the user's hooks in a window's first folder, whichever is being worked in. So the extension leaves
// word in its workspace storage, which lies beside the transcripts that hooks are told of.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readTextIfAny, writePrivateFile } from '../../core/disk.js';

const EXTENSION = 'tacit-memory.tacit';
const TRANSCRIPT = /^(.+)[\\/]GitHub\.copilot-chat[\\/]transcripts[\\/][^\\/]+$/i;

/** The folder that new chats belong to. It is written only in a multi-root window. */
export const ACTIVE_FOLDER_FILE = 'active-folder';

/** The folder that was active when a chat began. A chat stays with it, or each folder would capture all of the chat. */
export function folderOfChat(transcript = ''): string | undefined {
  const storage = TRANSCRIPT.exec(transcript)?.[1];
  if (!storage) return undefined;
  const chat = join(storage, EXTENSION, 'chat-folders', basename(transcript));
  const kept = readTextIfAny(chat);
  const folder = kept ?? readTextIfAny(join(storage, EXTENSION, ACTIVE_FOLDER_FILE));
  if (!folder || !existsSync(folder)) return undefined;
  if (!kept) writePrivateFile(chat, folder);
  return folder;
}
