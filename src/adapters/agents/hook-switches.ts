// The settings by which a client passes over hooks that are in place.
import { dirname, join } from 'node:path';
import { getNodeValue } from 'jsonc-parser';
import { runsLauncher } from './commands.js';
import { parseJson } from './config/json-edit.js';
import { parseToml } from './config/toml-format.js';
import { type Fields, fieldsOf, itemsOf } from './json-values.js';
import { readUserFile } from './user-files.js';

const settingsIn = (file: string): Fields => fieldsOf(getNodeValue(parseJson(readUserFile(file) ?? '{}')));

/** In Claude Code's words or Gemini CLI's. */
export function disablesHooks(file: string): boolean {
  const { disableAllHooks, hooksConfig } = settingsIn(file);
  return disableAllHooks === true || fieldsOf(hooksConfig).enabled === false;
}

/** Codex names a hook by its file, its event, its group's position and its own. */
function ourCodexHooks(file: string): string[] {
  return Object.entries(fieldsOf(settingsIn(file).hooks)).flatMap(([event, groups]) => {
    const start = `hooks.json:${event.replace(/\B[A-Z]/g, '_$&').toLowerCase()}`;
    return itemsOf(groups).flatMap((group, place) =>
      itemsOf(fieldsOf(group).hooks).flatMap((hook, index) => (runsLauncher(hook) ? `${start}:${place}:${index}` : [])),
    );
  });
}

/** Codex skips every hook, without a word, until the user has trusted it. */
export function codexTrustsHooks(file: string): boolean {
  const { hooks } = parseToml(readUserFile(join(dirname(file), 'config.toml')) ?? '');
  const trusted = Object.entries(fieldsOf(fieldsOf(hooks).state))
    .filter(([, state]) => fieldsOf(state).trusted_hash && fieldsOf(state).enabled !== false)
    .map(([name]) => name);
  return ourCodexHooks(file).every((ours) => trusted.some((name) => name.endsWith(ours)));
}
