import { shortId } from '../../../core/memory/ids.js';
import { countMemories, plural } from '../../../core/render/text.js';
import type { SyncReport } from '../../../core/sharing/exchange.js';

const SHOWN = 10;

export function formatQuarantine(refused: SyncReport['quarantined']): string[] {
  if (!refused.length) return [];
  const rows = refused.slice(0, SHOWN).map(({ record, reason }) => `  ${record.slice(0, 12)}  ${reason}`);
  const more = refused.length > SHOWN ? ['  … --json lists them all'] : [];
  return [`Quarantined ${plural(refused.length, 'record')}:`, ...rows, ...more];
}

export function formatReport({ sent, received, retracted, quarantined, rolledBack }: SyncReport): string {
  const erased = retracted ? `, erased ${retracted}` : '';
  return [
    sent + received + retracted
      ? `Sent ${plural(sent, 'record')}, received ${countMemories(received)}${erased}.`
      : 'Up to date.',
    ...(rolledBack
      ? ['The remote had been rolled back or rewritten. Each member restores their own records at their next sync.']
      : []),
    ...formatQuarantine(quarantined),
  ].join('\n');
}

/** A line to append to the report of a correction. */
export function formatSharing(id: string, team: 'shared' | 'proposed' | undefined): string {
  if (!team) return '';
  return team === 'shared'
    ? `\nIt corrects a shared memory, so it goes to the team too. \`tacit retract ${shortId(id)}\` takes it back.`
    : `\nThe team keeps the old text until you run \`tacit share ${shortId(id)}\`.`;
}
