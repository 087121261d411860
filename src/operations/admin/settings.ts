import * as z from 'zod/mini';
import { readSettingsFile, settingsFile } from '../../adapters/settings-files.js';
import { writeJsonFile } from '../../core/json-file.js';
import {
  parseSetting,
  SETTING_NAMES,
  type SettingName,
  settingNamed,
  SETTINGS,
  variableOf,
} from '../../core/settings/settings.js';
import { defineOperation } from '../operation.js';
import { folderForSetting } from '../workspace/store-places.js';
import type { Workspace } from '../workspace/workspace.js';

const settingSchema = () =>
  z.object({
    name: z.string(),
    value: z.unknown(),
    source: z.enum(['default', 'user', 'project', 'environment']),
    variable: z.string(),
    description: z.string(),
  });

function describe(workspace: Workspace, name: SettingName): z.output<ReturnType<typeof settingSchema>> {
  const { values, sources } = workspace.resources.surroundings.settings;
  return {
    name,
    value: values[name],
    source: sources[name],
    variable: variableOf(name),
    description: SETTINGS[name].description,
  };
}

export const settings = defineOperation({
  summary: 'List the settings in force, and where each comes from',
  effect: 'manage',
  local: true,
  input: z.strictObject({ name: z.optional(z.string()) }),
  output: () => z.object({ settings: z.array(settingSchema()) }),
  run: (workspace, { name }) => ({
    settings: (name ? [settingNamed(name)] : SETTING_NAMES).map((known) => describe(workspace, known)),
  }),
});

export const configure = defineOperation({
  summary: 'Change a setting for the user or for this project. Without a value, unset it',
  effect: 'manage',
  local: true,
  input: z.strictObject({ name: z.string(), value: z.optional(z.unknown()), project: z.optional(z.boolean()) }),
  output: settingSchema,
  async run(workspace, input) {
    const name = settingNamed(input.name);
    const value = input.value === undefined ? undefined : parseSetting(name, input.value);
    const file = settingsFile(workspace.folders, input.project ? workspace.requireProject().id : undefined);
    const before = readSettingsFile(file);
    if (name === 'store' && typeof value === 'string')
      folderForSetting(value, workspace.project ?? { id: '', name: '', root: '' }, workspace.folders);
    writeJsonFile(file, { ...before, [name]: value });
    await workspace.resources.refresh();
    // Opening the store moves it. A place that it cannot move to must not stay set.
    if (name === 'store') {
      await workspace.existingStore('repo').catch((error: unknown) => {
        writeJsonFile(file, before);
        throw error;
      });
    }
    return describe(workspace, name);
  },
});
