import { logFile } from '../../adapters/log.js';
import { clientsOf, linkOf } from '../../operations/setup/connections.js';
import type { Workspace } from '../../operations/workspace/workspace.js';
import { answer } from '../http/remote.js';
import { everyFile } from './files.js';
import { pulse } from './pulse.js';
import { lastThread, saveExchange } from './threads.js';
import { useTool } from './tools.js';

/** It is polled, so it leaves the other agents' settings unread. */
function hasCopilotHooks(workspace: Workspace): boolean {
  const copilot = clientsOf(workspace).find(({ name }) => name === 'copilot')!;
  try {
    return linkOf(copilot, 'hooks') === 'whole';
  } catch {
    // Copilot cannot read a broken file either, and `status` names it.
    return false;
  }
}

/** What only the editor asks for. Each takes a workspace and an input, as an operation does. */
export const SERVICES = {
  pulse,
  hasCopilotHooks,
  everyFile,
  useTool,
  saveExchange,
  lastThread,
  answerWebApp: answer,
  logFile: ({ folders }: Workspace): string => logFile(folders.logs),
};
