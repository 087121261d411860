import { isDeepStrictEqual } from 'node:util';
import { runsLauncher } from '../commands.js';
import { fieldsOf } from '../json-values.js';
import type { EntryState } from './entry.js';

/** Only the command counts, so that the user may adjust the rest of our entry. */
export function serverState(found: unknown, wanted: unknown): EntryState {
  if (found === undefined) return 'absent';
  const [have, want] = [found, wanted].map(fieldsOf).map(({ command, args }) => [command, args].flat());
  if (isDeepStrictEqual(have, want)) return 'current';
  return runsLauncher(have) ? 'outdated' : 'theirs';
}
