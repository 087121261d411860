import * as z from 'zod/mini';
import type { Repository } from '../../adapters/git/layout.js';
import { assignProject, isAlive } from '../../adapters/project/identify.js';
import { allRecords, readRecord, writeRecord } from '../../adapters/project/records.js';
import { TacitError } from '../../core/errors.js';
import { newId } from '../../core/memory/ids.js';
import { entriesOf } from '../../core/store/entries.js';
import { openProjectStore } from '../workspace/stores.js';
import { importLines, type SourceLine } from '../memory/import.js';
import { defineOperation } from '../operation.js';
import type { Workspace } from '../workspace/workspace.js';

function requireRepository(workspace: Workspace): Repository {
  const { repository } = workspace.requireProject();
  if (repository) return repository;
  throw new TacitError('no_project', 'A folder without git goes by its path, so it cannot be linked or split.', {
    hint: 'Run `git init` first.',
  });
}

export const projects = defineOperation({
  summary: 'List the projects known on this machine',
  effect: 'manage',
  local: true,
  input: z.strictObject({}),
  output: () =>
    z.object({
      projects: z.array(
        z.object({ id: z.string(), name: z.string(), places: z.array(z.string()), current: z.boolean() }),
      ),
    }),
  run: ({ folders, project }) => ({
    projects: allRecords(folders).map(({ id, name, clones }) => ({
      id,
      name,
      places: clones.map(({ commonDir }) => commonDir.replace(/[/\\]\.git$/, '')),
      current: id === project?.id,
    })),
  }),
});

function* numbered(entries: Iterable<unknown>): Generator<SourceLine> {
  let line = 0;
  for (const value of entries) yield { line: ++line, value };
}

export const linkProject = defineOperation({
  summary: 'Make this repository part of another project, and copy its memories there',
  effect: 'guarded',
  local: true,
  input: z.strictObject({ id: z.string().check(z.minLength(4)) }),
  output: () => z.object({ id: z.string(), copied: z.int() }),
  async run(workspace, input) {
    const { resources, folders } = workspace;
    const repository = requireRepository(workspace);
    const [target, ...others] = allRecords(folders).filter(({ id }) => id.startsWith(input.id));
    if (!target || others.length)
      throw new TacitError('not_found', `"${input.id}" does not name one project.`, {
        hint: 'See `tacit project list`.',
      });
    const opening = { ...resources.keySources, patience: 30_000, create: false };
    const own = await openProjectStore(workspace.requireProject(), resources.surroundings.settings, opening);
    try {
      await assignProject(repository, target.id, folders);
      await resources.refresh();
      const copied = own ? (await importLines(workspace, numbered(entriesOf(own, 'repo')))).imported : 0;
      return { id: target.id, copied };
    } finally {
      own?.close();
    }
  },
});

export const splitProject = defineOperation({
  summary: 'Give this repository a memory of its own, apart from its other clones',
  effect: 'guarded',
  local: true,
  input: z.strictObject({}),
  output: () => z.object({ id: z.string() }),
  async run(workspace) {
    const repository = requireRepository(workspace);
    const { id } = workspace.requireProject();
    const record = readRecord(workspace.folders, id)!;
    const clones = record.clones.filter((clone) => clone.commonDir !== repository.commonDir && isAlive(clone, id));
    // With no other clone it is apart already, and keeps what it knows.
    const ownId = clones.length ? newId() : id;
    if (clones.length) await assignProject(repository, ownId, workspace.folders);
    writeRecord(workspace.folders, id, clones.length ? { ...record, clones } : { ...record, resembles: undefined });
    return { id: ownId };
  },
});
