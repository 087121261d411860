import * as z from 'zod/mini';
import type { Setting } from '../../src/core/settings/setting.js';
import { SETTING_NAMES, SETTINGS } from '../../src/core/settings/settings.js';

function propertyOf(setting: Setting<unknown>, order: number): object {
  const { $schema, ...schema } = z.toJSONSchema(setting.schema());
  return {
    ...schema,
    default: setting.default,
    markdownDescription: setting.description,
    // VS Code ignores a `machine` setting in a workspace, and does not sync it to other machines.
    scope: setting.sensitive ? 'machine' : 'resource',
    order,
  };
}

export const settingContributions = Object.fromEntries(
  SETTING_NAMES.map((name, order) => [`tacit.${name}`, propertyOf(SETTINGS[name], order)]),
);
