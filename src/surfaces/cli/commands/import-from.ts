import { SOURCE_NAMES } from '../../../adapters/importers/sources.js';
import { countMemories, preview } from '../../../core/render/text.js';
import type { SourceReport } from '../../../operations/importers/report.js';
import type { Invocation, Option } from '../command.js';
import { table } from '../format.js';
import type { Paint } from '../terminal.js';

export const IMPORT_FROM_OPTIONS = {
  from: { type: 'string', value: 'source', description: `Read another tool's memory: ${SOURCE_NAMES.join(', ')}` },
  'dry-run': { type: 'boolean', description: 'With --from: show what would be imported, and store nothing' },
  project: { type: 'string', value: 'name', description: "With --from: the project's name in the source" },
  scope: { type: 'string', value: 'scope', description: 'With --from: repo (default) or user' },
} as const satisfies Record<string, Option>;

function describe(report: SourceReport, paint: Paint): string {
  const { dryRun, places, imported, skipped, failed, errors, leftOut } = report;
  const unlisted = (count: number): string => (count > 0 ? `  … and ${count} more` : '');
  const outcome = [
    `${dryRun ? 'Would import' : 'Imported'} ${countMemories(imported)}`,
    skipped && `${skipped} known already`,
    failed && `${failed} could not be read`,
  ];
  return [
    ...places.map((place) => paint('dim', `Read ${place}`)),
    table(
      report.preview.map(({ kind, text }) => [kind, preview(text)]),
      '  ',
    ),
    dryRun && unlisted(imported - report.preview.length),
    ...leftOut.map(({ what, count }) => `Left out ${what}: ${count}`),
    leftOut.some(({ what }) => what.includes('of the project')) &&
      'If one of those is this project, add --project <name>.',
    ...errors.map(({ place, message }) => `${paint('red', place)}: ${message}`),
    unlisted(failed - errors.length),
    `${outcome.filter(Boolean).join('; ')}.`,
  ]
    .filter(Boolean)
    .join('\n');
}

export async function importFrom({
  args,
  options,
  terminal,
  call,
}: Invocation<typeof IMPORT_FROM_OPTIONS>): Promise<number> {
  const { from = '', project, scope, 'dry-run': dryRun } = options;
  const report = await call('importFrom', { source: from, path: args[0], project, scope, dryRun });
  terminal.show(report, (paint) => describe(report, paint));
  return report.failed ? 1 : 0;
}
