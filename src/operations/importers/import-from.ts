import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import * as z from 'zod/mini';
import type { Setting, Source } from '../../adapters/importers/source.js';
import { SOURCE_NAMES, SOURCES } from '../../adapters/importers/sources.js';
import { mainRoot } from '../../adapters/project/find.js';
import { TacitError } from '../../core/errors.js';
import { defineOperation } from '../operation.js';
import type { Workspace } from '../workspace/workspace.js';
import { noteFailure, noteLeftOut, type SourceReport, sourceReportSchema } from './report.js';
import { takeFile, takeNotes } from './take.js';

function settingOf({ project, folders, env }: Workspace, scope: Setting['scope'], name = project?.name): Setting {
  const roots = [project?.root ?? [], project?.repository ? mainRoot(project.repository) : []].flat();
  return { home: folders.home, env, roots: [...new Set(roots)], project: name, scope };
}

function placesToRead(source: Source, setting: Setting, path: string | undefined): string[] {
  const candidates = path === undefined ? source.usualPlaces(setting) : [path];
  const found = candidates.filter((place) => existsSync(place)).map((place) => realpathSync.native(place));
  if (found.length) return [...new Set(found)];
  const usual = candidates.length
    ? `Nothing was found in the usual places, such as ${candidates[0]}.`
    : 'A path is needed.';
  throw new TacitError('not_found', path === undefined ? usual : `There is no file or folder ${path}.`, {
    hint: source.hint,
  });
}

export const importFrom = defineOperation({
  summary: "Import another tool's memory. The source is only read, and importing it again adds only what is new",
  effect: 'write',
  local: true,
  input: z.strictObject({
    source: z.enum(SOURCE_NAMES),
    /** By default the source's usual places. */
    path: z.optional(z.string()),
    /** The project's name in the source, if it is not the name of its folder. */
    project: z.optional(z.string()),
    scope: z._default(z.enum(['repo', 'user']), 'repo'),
    dryRun: z._default(z.boolean(), false),
  }),
  output: sourceReportSchema,
  async run(workspace, { source: name, path, project, scope, dryRun }) {
    const [source, setting] = [await SOURCES[name](), settingOf(workspace, scope, project)];
    const places = placesToRead(source, setting, path && resolve(workspace.cwd ?? '', path));
    const items = places.flatMap((place) => source.read(place, setting));
    if (!items.length)
      throw new TacitError('not_found', `There is nothing to import in ${places.join(', ')}.`, { hint: source.hint });
    const counts = { imported: 0, skipped: 0, failed: 0 };
    const report: SourceReport = { source: name, dryRun, places, ...counts, errors: [], leftOut: [], preview: [] };
    for (const item of items) {
      if ('fault' in item) noteFailure(report, item.place, item.fault);
      else if ('leftOut' in item) noteLeftOut(report, item.leftOut);
      else if ('memoryFile' in item) await takeFile(workspace, report, item);
    }
    await takeNotes(
      workspace,
      report,
      items.filter((item) => 'record' in item),
      scope,
    );
    return report;
  },
});
