import { TacitError } from '../errors.js';
import { validate } from '../validate.js';
import { chatsSettings } from './chats.js';
import { generalSettings } from './general.js';
import { gitSettings } from './git.js';
import { modelsSettings } from './models.js';
import { searchSettings } from './search.js';
import type { Setting } from './setting.js';
import { standingSettings } from './standing.js';
import { teamSettings } from './team.js';

export const SETTINGS = {
  ...generalSettings,
  ...searchSettings,
  ...modelsSettings,
  ...standingSettings,
  ...gitSettings,
  ...chatsSettings,
  ...teamSettings,
};

export type SettingName = keyof typeof SETTINGS;
export type Settings = { [Name in SettingName]: (typeof SETTINGS)[Name]['default'] };
export type SettingSource = 'default' | 'user' | 'project' | 'environment';

export const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[];

export const variableOf = (name: SettingName): string => `TACIT_${name.replace(/[A-Z]/g, '_$&').toUpperCase()}`;

export function settingNamed(name: string): SettingName {
  const found = SETTING_NAMES.find((known) => known.toLowerCase() === name.toLowerCase());
  if (found) return found;
  throw new TacitError('invalid_input', `There is no setting "${name}".`, { hint: '`tacit config` lists them.' });
}

const BOOLEANS: Record<string, boolean> = {
  true: true,
  on: true,
  yes: true,
  1: true,
  false: false,
  off: false,
  no: false,
  0: false,
};

function fromText({ default: example }: Setting<unknown>, text: string): unknown {
  if (typeof example === 'boolean') return BOOLEANS[text.trim().toLowerCase()] ?? text;
  if (typeof example === 'number') return text.trim() && !Number.isNaN(Number(text)) ? Number(text) : text;
  if (!Array.isArray(example)) return text;
  try {
    if (text.startsWith('[')) return JSON.parse(text);
  } catch {
    // A list's only item may itself begin with a bracket.
  }
  return text ? [text] : [];
}

/** Takes a value of the setting's type, or the text form that a variable or a command line gives. */
export function parseSetting(name: SettingName, value: unknown, label: string = name): unknown {
  const setting: Setting<unknown> = SETTINGS[name];
  return validate(setting.schema(), typeof value === 'string' ? fromText(setting, value) : value, label);
}

export interface SettingsLayer {
  source: SettingSource;
  values: Record<string, unknown>;
  /** How an error names a wrong value in this layer. */
  label(name: SettingName): string;
}

export interface ResolvedSettings {
  values: Settings;
  sources: Record<SettingName, SettingSource>;
}

/** Later layers win. Unknown names are ignored, since a newer Tacit may share the files. */
export function resolveSettings(layers: readonly SettingsLayer[]): ResolvedSettings {
  const values: Record<string, unknown> = {};
  const sources: Record<string, SettingSource> = {};
  for (const name of SETTING_NAMES) {
    const layer = layers.findLast((candidate) => candidate.values[name] !== undefined);
    values[name] = layer ? parseSetting(name, layer.values[name], layer.label(name)) : SETTINGS[name].default;
    sources[name] = layer?.source ?? 'default';
  }
  return { values: values as Settings, sources };
}
