import * as z from 'zod/mini';
import type { Setting } from '../../src/core/settings/setting.js';
import { SETTING_NAMES, type SettingName, SETTINGS } from '../../src/core/settings/settings.js';

/** What is kept of a person's chats, and what is said in their name, is not for a repository to decide. */
const PERSONAL: SettingName[] = ['chatIgnore', 'chatRetentionDays', 'distil', 'memoryInstructions'];

function propertyOf(name: SettingName, order: number): object {
  const setting: Setting<unknown> = SETTINGS[name];
  const { $schema, ...schema } = z.toJSONSchema(setting.schema());
  return {
    ...schema,
    default: setting.default,
    markdownDescription: setting.description,
    // VS Code ignores a `machine` setting in a workspace, and does not sync it to other machines.
    scope: setting.sensitive || PERSONAL.includes(name) ? 'machine' : 'resource',
    order,
  };
}

export const settingContributions = Object.fromEntries(
  SETTING_NAMES.map((name, order) => [`tacit.${name}`, propertyOf(name, order)]),
);
