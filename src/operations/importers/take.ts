import type { Note } from '../../adapters/importers/source.js';
import { codeOf, messageOf } from '../../core/errors.js';
import { parseFilePath } from '../../core/files/paths.js';
import { prepareMemory } from '../../core/memory/record.js';
import { writeFile } from '../files/documents.js';
import { readFile } from '../files/trees.js';
import { importLines } from '../memory/import.js';
import type { Workspace } from '../workspace/workspace.js';
import { noteFailure, noteLeftOut, noteNew, type SourceReport } from './report.js';
import { versionedRecords } from './versions.js';

const ENTRY_FAULTS = ['invalid_input', 'too_large', 'not_permitted', 'conflict', 'no_project'];

async function reportingFaults(report: SourceReport, place: string, take: () => unknown): Promise<void> {
  try {
    await take();
  } catch (error) {
    if (!ENTRY_FAULTS.includes(codeOf(error) ?? '')) throw error;
    noteFailure(report, place, messageOf(error));
  }
}

export async function takeNotes(
  workspace: Workspace,
  report: SourceReport,
  notes: (Note & { place: string })[],
  scope: 'repo' | 'user',
): Promise<void> {
  if (notes.length && scope === 'repo') workspace.requireProject();
  const store = await workspace.existingStore(scope);
  const records = versionedRecords(report.source, notes, store).map((record) => ({ ...record, scope }));
  if (!report.dryRun) {
    const { imported, skipped, failed, errors } = await importLines(
      workspace,
      records.map((value, line) => ({ line, value })),
    );
    for (const { line, message } of errors) noteFailure(report, notes[line]!.place, message);
    report.failed += failed - errors.length;
    report.imported += imported;
    report.skipped += skipped;
    return;
  }
  const seen = new Set<string>();
  const known = 'SELECT 1 FROM memories WHERE id = @id UNION SELECT 1 FROM tombstones WHERE id = @id';
  for (const [at, record] of records.entries()) {
    await reportingFaults(report, notes[at]!.place, () => {
      const draft = prepareMemory(record, 'import');
      if (seen.has(draft.id) || store?.value(known, { id: draft.id })) report.skipped++;
      else noteNew(report, draft);
      seen.add(draft.id);
    });
  }
}

/** A memory file that is here already is never overwritten. */
export function takeFile(
  workspace: Workspace,
  report: SourceReport,
  { memoryFile, text, place }: { memoryFile: string; text: string; place: string },
): Promise<void> {
  return reportingFaults(report, place, async () => {
    const path = parseFilePath(memoryFile);
    const stored = prepareMemory({ kind: 'file', text }, 'import').text;
    const existing = await readFile(workspace, path);
    if (existing?.text === stored) return report.skipped++;
    if (existing) return noteLeftOut(report, `files that differ from Tacit's own ${path.path}`);
    if (!report.dryRun) await writeFile.run(workspace.as({ author: 'import' }), { path: memoryFile, text });
    return noteNew(report, { kind: 'file', text: `${path.path}\n${stored}` });
  });
}
