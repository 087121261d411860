import { existsSync, lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { readUserFile, writeUserFile } from '../../adapters/agents/user-files.js';
import { isProjectPath } from '../../core/citations/anchor.js';
import { TacitError } from '../../core/errors.js';
import { shortId } from '../../core/memory/ids.js';
import { entryFor, withEntry } from '../../core/standing/document.js';
import { UNVERIFIED } from '../../core/standing/standing.js';
import { addEvent, newEvent } from '../../core/store/events.js';
import { defineOperation } from '../operation.js';
import type { Result } from '../results.js';
import { projectPath } from '../workspace/paths.js';
import type { Workspace } from '../workspace/workspace.js';
import { resultOf } from './assess.js';

const DOCUMENT = /\.(?:md|mdx|mdc|markdown|txt)$/i;

function checkFit({ id, status, concerns, unmerged, labels }: Result): void {
  const inDoubt = labels.includes(UNVERIFIED) || concerns.some((concern) => concern !== 'expired');
  if (status !== 'superseded' && unmerged === undefined && !inDoubt) return;
  throw new TacitError('conflict', `${shortId(id)} cannot be promoted: ${labels.join('; ') || status}.`, {
    hint:
      status === 'superseded' ? undefined : `If it holds here, run \`tacit feedback ${shortId(id)} confirm\` first.`,
  });
}

/** The document may be new, so it is the nearest part of its path that exists which must not lead out of the project. */
function documentPath(workspace: Workspace, given: string): string {
  const { root } = workspace.requireProject();
  const path = projectPath(workspace, given);
  let existing = join(root, path);
  while (!lstatSync(existing, { throwIfNoEntry: false })) existing = dirname(existing);
  const inner = existsSync(existing) ? projectPath(workspace, existing) : undefined;
  if (inner === undefined || !isProjectPath(path) || (inner !== '' && !isProjectPath(inner))) {
    throw new TacitError('not_permitted', `${given} is not a file of the project.`);
  }
  if (DOCUMENT.test(path)) return path;
  throw new TacitError('invalid_input', `${given} is not a Markdown or text document.`, {
    hint: 'Name one such as AGENTS.md.',
  });
}

export const promote = defineOperation({
  summary: 'Write a verified memory into a project document, and retire the private copy',
  effect: 'guarded',
  local: true,
  input: z.strictObject({
    id: z.string(),
    /** By default AGENTS.md at the project's root. */
    to: z.optional(z.string()),
    /** Only say what would be written. */
    dryRun: z.optional(z.boolean()),
  }),
  output: () => z.object({ id: z.string(), path: z.string(), entry: z.string() }),
  async run(workspace, { id, to, dryRun }) {
    const held = await workspace.find(id);
    const result = await resultOf(workspace, held);
    checkFit(result);
    const { root } = workspace.requireProject();
    const path = documentPath(workspace, to ?? join(root, 'AGENTS.md'));
    const file = join(root, path);
    const entry = entryFor(result);
    const document = withEntry(readUserFile(file) ?? '', entry);
    if (!dryRun) {
      writeUserFile(file, document);
      addEvent(held.store, newEvent(result.id, 'retire', workspace.caller.author, { promotedTo: path }));
    }
    return { id: result.id, path, entry };
  },
});
