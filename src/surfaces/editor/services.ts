import { logFile } from '../../adapters/log.js';
import type { Workspace } from '../../operations/workspace/workspace.js';
import { answer } from '../http/remote.js';
import { everyFile } from './files.js';
import { pulse } from './pulse.js';
import { lastThread, saveExchange } from './threads.js';
import { useTool } from './tools.js';

/** What only the editor asks for. Each takes a workspace and an input, as an operation does. */
export const SERVICES = {
  pulse,
  everyFile,
  useTool,
  saveExchange,
  lastThread,
  answerWebApp: answer,
  logFile: ({ folders }: Workspace): string => logFile(folders.logs),
};
