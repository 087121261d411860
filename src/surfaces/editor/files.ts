import { ROOTS } from '../../core/files/paths.js';
import { call, type OutputOf } from '../../operations/registry.js';
import type { Workspace } from '../../operations/workspace/workspace.js';

export type ListedFile = OutputOf<'listFiles'>['files'][number] & { session?: string };

const SESSIONS = `SELECT session FROM memories WHERE kind = 'file' AND scope = 'session' GROUP BY session ORDER BY max(seq) DESC`;

/** The user's and the project's memory files, then those of every conversation, the latest first. */
export async function everyFile(workspace: Workspace): Promise<ListedFile[]> {
  const all: ListedFile[] = (await call(workspace, 'listFiles', {})).files;
  for (const session of (await workspace.stores()).flatMap((store) => store.column<string>(SESSIONS))) {
    const { files } = await call(workspace.as({ session }), 'listFiles', { path: ROOTS.session });
    all.push(...files.map((file) => ({ ...file, session })));
  }
  return all;
}
