import { countMemories } from '../../../src/core/render/text.js';
import type { Folder } from '../engine.js';
import { chooseFolder, likelyFolder, nameOf } from '../folders.js';
import { confirm, inform, warn } from '../prompts.js';
import type { Tacit } from '../tacit.js';

/** It changes the setting where it is made: for the project if that has its own, or else everywhere. */
async function toggle({ engine }: Tacit): Promise<void> {
  const folder = likelyFolder();
  const { value, source, variable } = (await engine.call(folder, 'settings', { name: 'enabled' })).settings[0]!;
  if (source === 'environment') return warn(`The variable ${variable} decides whether Tacit is on.`);
  await engine.call(folder, 'configure', { name: 'enabled', value: !value, project: source === 'project' });
  const where = source === 'project' ? `for ${nameOf(folder)}` : 'for all agents';
  inform(value ? `Tacit is off ${where}. Nothing is saved or recalled.` : `Tacit is on ${where}.`);
}

async function restore({ engine }: Tacit, folder: Folder): Promise<void> {
  const { restored } = await engine.call(folder, 'restore', {});
  inform(restored > 0 ? `Restored ${countMemories(restored)}.` : 'The trash is empty.');
}

async function clear(tacit: Tacit): Promise<void> {
  const folder = await chooseFolder();
  const { project, stores } = await tacit.engine.call(folder, 'status', {});
  const memories = stores.find(({ scope }) => scope === 'repo')?.memories;
  if (!project || !memories) return inform('This workspace has no memories.');
  const detail = 'They go to the encrypted trash, and "Tacit: Restore Workspace Memory" brings them back.';
  await confirm(`Clear ${countMemories(memories)} of ${project.name}?`, detail, 'Move to Trash');
  const { cleared } = await tacit.engine.call(folder, 'clear', {});
  inform(`Moved ${countMemories(cleared)} to the trash.`, { Undo: () => restore(tacit, folder) });
}

export const manageCommands = {
  toggle,
  clear,
  restore: async (tacit: Tacit): Promise<void> => restore(tacit, await chooseFolder()),
  refresh: ({ monitor }: Tacit): void => monitor.suspectCode(),
};
