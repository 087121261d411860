import * as vscode from 'vscode';
import type { CommandName } from '../../manifest/commands.js';
import { reportingErrors } from '../prompts.js';
import type { Tacit } from '../tacit.js';
import { browseCommands } from './browse.js';
import { capture } from './capture.js';
import { fileCommands } from './files.js';
import { manageCommands } from './manage.js';
import { memoryCommands } from './memory.js';
import { modelCommands } from './models.js';
import { setupCommands } from './setup.js';
import { statusCommands } from './status.js';
import { taskCommands } from './tasks.js';

const HANDLERS: Record<CommandName, (tacit: Tacit, argument: never) => unknown> = {
  capture,
  ...browseCommands,
  ...memoryCommands,
  ...fileCommands,
  ...taskCommands,
  ...manageCommands,
  ...statusCommands,
  ...modelCommands,
  ...setupCommands,
};

export const registerCommands = (tacit: Tacit): vscode.Disposable[] =>
  Object.entries(HANDLERS).map(([name, handler]) =>
    vscode.commands.registerCommand(`tacit.${name}`, async (argument: never) => {
      await reportingErrors(() => handler(tacit, argument));
      await tacit.monitor.refresh();
    }),
  );
