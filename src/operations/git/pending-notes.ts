// Notes that the user has marked for the next commit message. The file that lists them holds only their ids.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { NOTES_FILE } from '../../adapters/git/hook-script.js';
import type { Repository } from '../../adapters/git/layout.js';
import { commitsSince, HAS_OWN_MESSAGE, type Moment, presentMoment } from '../../adapters/git/reflog.js';
import { git } from '../../adapters/git/run.js';
import { stampOf } from '../../core/disk.js';
import { PROBLEM_TRAILER } from '../../core/history/commit.js';
import { readJsonFile, writeJsonFile } from '../../core/json-file.js';
import { IS_CURRENT, selectMemories } from '../../core/store/memories.js';
import type { Workspace } from '../workspace/workspace.js';

interface Pending {
  id: string;
  /** When it was put into a message. It stays pending until a commit follows, since that one may be abandoned. */
  offered?: Moment;
}

const fileOf = ({ gitDir }: Repository): string => join(gitDir, NOTES_FILE);

async function readPending(repository: Repository): Promise<Pending[]> {
  const pending: Pending[] = [];
  for (const note of readJsonFile<{ notes: Pending[] }>(fileOf(repository))?.notes ?? [])
    if (!note.offered || !(await commitsSince(repository, note.offered, HAS_OWN_MESSAGE)).length) pending.push(note);
  return pending;
}

function writePending(repository: Repository, notes: Pending[]): void {
  if (notes.length) writeJsonFile(fileOf(repository), { notes });
  else rmSync(fileOf(repository), { force: true });
}

export async function holdForCommit(repository: Repository, id: string): Promise<void> {
  writePending(repository, [...(await readPending(repository)), { id }]);
}

async function addTrailers(
  { env }: Workspace,
  { root }: Repository,
  messageFile: string,
  trailers: string[],
): Promise<void> {
  // Without an editor, a line such as "#12 Fix retries" is no comment, and the trailer belongs after it.
  const settings = env.GIT_EDITOR === ':' ? ['-c', 'core.commentChar=\x01'] : [];
  const options = ['--in-place', '--no-divider', '--if-exists=addIfDifferent', '--if-missing=add'];
  await git(root, [...settings, 'interpret-trailers', ...options, ...trailers, '--', messageFile]);
  // In a message that is still to be written, the subject needs its own line and a gap after it.
  const message = readFileSync(messageFile);
  if (message.indexOf(`\n${PROBLEM_TRAILER}:`) === 0)
    writeFileSync(messageFile, Buffer.concat([Buffer.from('\n'), message]));
}

/** Adds each pending note to a commit message as a trailer. One that was forgotten or corrected is not published. */
export async function addPendingNotes(
  workspace: Workspace,
  repository: Repository,
  messageFile: string,
): Promise<void> {
  const ids = JSON.stringify((await readPending(repository)).map(({ id }) => id));
  const store = await workspace.existingStore('repo');
  if (!store) return;
  const notes = selectMemories(
    store,
    `WHERE m.id IN (SELECT value FROM json_each(?)) AND ${IS_CURRENT} ORDER BY m.seq`,
    ids,
  );
  const trailers = notes.flatMap(({ text }) => [
    '--trailer',
    `${PROBLEM_TRAILER}: ${text.replace(/[\s\p{Cc}]+/gu, ' ')}`,
  ]);
  if (notes.length) await addTrailers(workspace, repository, messageFile, trailers);
  const offered = await presentMoment(repository);
  writePending(
    repository,
    notes.map(({ id }) => ({ id, offered })),
  );
}

/** With the list gone, the next commit need not start Tacit to find that out. */
export async function dropPublishedNotes(repository: Repository): Promise<void> {
  const before = stampOf(fileOf(repository));
  if (before && !(await readPending(repository)).length && stampOf(fileOf(repository)) === before)
    writePending(repository, []);
}
