import * as z from 'zod/mini';
import { type ErrorCode, TacitError } from '../../core/errors.js';
import type { MemoryEvent, Scope, Tombstone } from '../../core/memory/memory.js';
import { type Draft, type MemoryRecord, redactDetails } from '../../core/memory/record.js';
import { type Entry, eventEntry, tombstoneEntry } from '../../core/store/entries.js';
import { addEvent } from '../../core/store/events.js';
import { eraseMemories } from '../../core/store/remove.js';
import { lazySchema, validate } from '../../core/validate.js';
import { defineOperation } from '../operation.js';
import type { Workspace } from '../workspace/workspace.js';
import { fromAgent } from './from-agent.js';
import { inBulk } from './in-bulk.js';
import { draftMemory, storeDrafts } from './write.js';

/** One record of a source, or why it could not be read. `line` counts from 1. */
export type SourceLine = { line: number; value: unknown } | { line: number; fault: string };

export const importReportSchema = lazySchema(() =>
  z.object({
    imported: z.int(),
    /** Records that were there already, or had been forgotten. */
    skipped: z.int(),
    /** Tombstones that were new here. */
    forgotten: z.int(),
    failed: z.int(),
    /** The first hundred. */
    errors: z.array(z.object({ line: z.int(), message: z.string() })),
  }),
);

export type ImportReport = z.output<ReturnType<typeof importReportSchema>>;

// Short transactions let other processes write in between.
const BATCH = { records: 2000, characters: 16_000_000 };
const REPORTED_ERRORS = 100;
const RECORD_FAULTS: ErrorCode[] = [
  'invalid_input',
  'too_large',
  'no_session',
  'not_permitted',
  'not_found',
  'ambiguous',
];

class Importer {
  readonly report: ImportReport = { imported: 0, skipped: 0, forgotten: 0, failed: 0, errors: [] };
  #drafts: Draft[] = [];
  #characters = 0;
  readonly #events: { event: MemoryEvent; scope: Scope }[] = [];
  readonly #tombstones: { tombstone: Tombstone; scope: Scope }[] = [];

  constructor(readonly workspace: Workspace) {}

  async add(source: SourceLine): Promise<void> {
    try {
      if ('fault' in source) throw new TacitError('invalid_input', source.fault);
      await this.#take(source.value);
    } catch (error) {
      if (!(error instanceof TacitError) || !RECORD_FAULTS.includes(error.code)) throw error;
      if (this.report.failed++ < REPORTED_ERRORS)
        this.report.errors.push({ line: source.line, message: error.message });
    }
    if (this.#drafts.length >= BATCH.records || this.#characters >= BATCH.characters) await this.#flush();
  }

  async #take(value: unknown): Promise<void> {
    const holds = (field: string): boolean =>
      typeof value === 'object' && value !== null && field in value && !('text' in value);
    if (holds('event')) {
      const { event, scope } = validate(eventEntry, value);
      this.#events.push({ event: { ...event, data: event.data && redactDetails(event.data) }, scope });
    } else if (holds('tombstone')) this.#tombstones.push(validate(tombstoneEntry, value));
    else {
      const draft = await draftMemory(this.workspace, value);
      this.#drafts.push(draft);
      this.#characters += draft.text.length;
    }
  }

  async #flush(): Promise<void> {
    for (const { outcome } of await storeDrafts(this.workspace, this.#drafts))
      this.report[outcome === 'saved' ? 'imported' : 'skipped']++;
    this.#drafts = [];
    this.#characters = 0;
    this.workspace.progress({ label: 'Importing', done: this.report.imported + this.report.skipped });
  }

  async finish(): Promise<ImportReport> {
    await this.#flush();
    for (const scope of new Set([...this.#events, ...this.#tombstones].map((entry) => entry.scope))) {
      const store = await this.workspace.storeFor(scope);
      const inScope = (entry: { scope: Scope }): boolean => entry.scope === scope;
      store.write(() => this.#events.filter(inScope).forEach(({ event }) => addEvent(store, event)));
      this.report.forgotten += eraseMemories(
        store,
        this.#tombstones.filter(inScope).map(({ tombstone }) => tombstone),
      );
    }
    return this.report;
  }
}

/** Merges memories, events and tombstones as a set union. A bad record is reported and the good ones go in. */
export async function importLines(
  workspace: Workspace,
  lines: Iterable<SourceLine> | AsyncIterable<SourceLine>,
): Promise<ImportReport> {
  const importer = new Importer(workspace.as({ author: 'import' }));
  for await (const line of lines) await importer.add(line);
  return importer.finish();
}

export const importRecords = defineOperation({
  summary: 'Import records. Importing the same id or ref twice changes nothing',
  effect: 'write',
  input: z.strictObject({ records: z.array(z.unknown() as z.ZodMiniType<unknown, MemoryRecord | Entry>) }),
  output: importReportSchema,
  async run(workspace, { records }) {
    const lines = records.map((value, index) => ({ line: index + 1, value }));
    const merge = () => importLines(workspace, workspace.caller.author === 'agent' ? fromAgent(lines) : lines);
    const isLarge = workspace.project && records.length > BATCH.records;
    return isLarge ? inBulk(workspace, await workspace.storeFor('repo'), merge) : merge();
  },
});
