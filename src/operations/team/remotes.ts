import { join } from 'node:path';
import { git } from '../../adapters/git/run.js';
import { isPostgres } from '../../adapters/remotes/address.js';
import { GitRemote, type LocalRepository } from '../../adapters/remotes/git-remote.js';
import { makePrivateFolder, stampOf } from '../../core/disk.js';
import type { Membership } from '../../core/sharing/membership.js';
import type { Remote } from '../../core/sharing/remote.js';
import type { Workspace } from '../workspace/workspace.js';

interface Place extends Pick<Membership, 'remote' | 'fingerprint' | 'personal'> {
  /** A background job's, which ends the connection when the process closes. */
  signal?: AbortSignal;
}

/** User memory and folders without git have no repository to fetch into, so they get a bare one beside the stores. */
async function localRepository({ project, folders }: Workspace, personal: boolean): Promise<LocalRepository> {
  if (project?.repository && !personal) return { folder: project.repository.root, bare: false };
  const folder = join(folders.data, 'sync.git');
  if (!stampOf(join(folder, 'HEAD'))) {
    makePrivateFolder(folder);
    // Every host takes SHA-1, whatever this machine's git would choose.
    await git(folder, ['init', '--quiet', '--bare', '--object-format=sha1']);
  }
  return { folder, bare: true };
}

async function openRemote(workspace: Workspace, { remote, fingerprint, personal, signal }: Place): Promise<Remote> {
  if (!isPostgres(remote))
    return new GitRemote(await localRepository(workspace, personal), remote, fingerprint, signal);
  const { PostgresRemote } = await import('../../adapters/remotes/postgres-remote.js');
  return new PostgresRemote(remote, fingerprint);
}

export async function withRemote<Result>(
  workspace: Workspace,
  place: Place,
  work: (remote: Remote) => Promise<Result>,
): Promise<Result> {
  const remote = await openRemote(workspace, place);
  place.signal?.addEventListener('abort', () => void remote.close?.());
  try {
    return await work(remote);
  } finally {
    await remote.close?.();
  }
}
