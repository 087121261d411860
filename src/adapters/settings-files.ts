import { join } from 'node:path';
import { readJsonFile } from '../core/json-file.js';
import {
  type ResolvedSettings,
  resolveSettings,
  SETTING_NAMES,
  type SettingsLayer,
  variableOf,
} from '../core/settings/settings.js';
import type { Environment, Folders } from './folders.js';

/** A project's settings live in the config folder too, so a cloned repository can never bring its own. */
export function settingsFile({ config }: Folders, projectId?: string): string {
  return projectId ? join(config, 'projects', `${projectId}.json`) : join(config, 'settings.json');
}

export const readSettingsFile = (file: string): Record<string, unknown> => readJsonFile(file, 'invalid_input') ?? {};

function fileLayer(source: 'user' | 'project', file: string): SettingsLayer {
  return { source, values: readSettingsFile(file), label: (name) => `${name} in ${file}` };
}

export function loadSettings(folders: Folders, env: Environment, projectId?: string): ResolvedSettings {
  const variables = Object.fromEntries(SETTING_NAMES.map((name) => [name, env[variableOf(name)] || undefined]));
  return resolveSettings([
    fileLayer('user', settingsFile(folders)),
    ...(projectId ? [fileLayer('project', settingsFile(folders, projectId))] : []),
    { source: 'environment', values: variables, label: variableOf },
  ]);
}
