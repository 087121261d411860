import * as z from 'zod/mini';
import { SOURCE_NAMES } from '../../adapters/importers/sources.js';
import { KINDS } from '../../core/memory/memory.js';
import { lazySchema } from '../../core/validate.js';

export const sourceReportSchema = lazySchema(() =>
  z.object({
    source: z.enum(SOURCE_NAMES),
    dryRun: z.boolean(),
    /** The files and folders that were read. */
    places: z.array(z.string()),
    imported: z.int(),
    /** Entries that were there already, or had been forgotten. */
    skipped: z.int(),
    failed: z.int(),
    /** The first hundred. */
    errors: z.array(z.object({ place: z.string(), message: z.string() })),
    /** What was passed over on purpose. */
    leftOut: z.array(z.object({ what: z.string(), count: z.int() })),
    /** In a dry run, the first hundred new memories as they would be stored. */
    preview: z.array(z.object({ kind: z.enum(KINDS), text: z.string(), time: z.optional(z.string()) })),
  }),
);

export type SourceReport = z.output<ReturnType<typeof sourceReportSchema>>;

const LISTED = 100;

export function noteFailure(report: SourceReport, place: string, message: string): void {
  if (report.failed++ < LISTED) report.errors.push({ place, message });
}

export function noteLeftOut(report: SourceReport, what: string): void {
  const known = report.leftOut.find((entry) => entry.what === what);
  if (known) known.count++;
  else report.leftOut.push({ what, count: 1 });
}

export function noteNew(report: SourceReport, { kind, text, time }: SourceReport['preview'][number]): void {
  if (report.imported++ < LISTED && report.dryRun) report.preview.push({ kind, text, time });
}
