import * as z from 'zod/mini';
import { tryGit } from '../../adapters/git/run.js';
import { formatPublicId, newIdentity, type PublicId, publicIdOf } from '../../core/sharing/identity.js';
import { membershipOf } from '../../core/sharing/membership.js';
import { defineOperation } from '../operation.js';
import type { Workspace } from '../workspace/workspace.js';

const STATE = 'identity';

export const whichTeam = {
  /** Your own machines, which share user memory, instead of the project's team. */
  user: z.optional(z.boolean()),
};

/** `TACIT_IDENTITY`, else the one that joined this team, else the person's own, made on first use. */
export async function identityOf(workspace: Workspace, user = false): Promise<string> {
  const joined = membershipOf(await workspace.existingStore(user ? 'user' : 'repo'));
  const known = workspace.env.TACIT_IDENTITY?.trim() || joined?.identity;
  if (known) return known;
  const store = await workspace.storeFor('user');
  const fresh = await newIdentity();
  return store.write(() => {
    if (!store.state(STATE)) store.setState(STATE, membershipOf(store)?.identity ?? fresh);
    return store.state<string>(STATE)!;
  });
}

export async function introduce(workspace: Workspace, identity: string, name?: string): Promise<PublicId> {
  const { project, folders, env } = workspace;
  const asked = name
    ? undefined
    : tryGit(project?.root ?? folders.home, ['config', 'user.name']).catch(() => undefined);
  return publicIdOf(identity, name || (await asked)?.stdout.trim() || (env.USER ?? env.USERNAME ?? ''));
}

export const teamId = defineOperation({
  summary: 'Show your public id, which an admin needs in order to add you',
  effect: 'manage',
  local: true,
  input: z.strictObject({ name: z.optional(z.string()), ...whichTeam }),
  output: () => z.object({ id: z.string() }),
  async run(workspace, { name, user }) {
    return { id: formatPublicId(await introduce(workspace, await identityOf(workspace, user), name)) };
  },
});

export const teamSecret = defineOperation({
  summary: 'Show your secret identity. As TACIT_IDENTITY it makes another machine you',
  effect: 'guarded',
  local: true,
  input: z.strictObject(whichTeam),
  output: () => z.object({ secret: z.string() }),
  run: async (workspace, { user }) => ({ secret: await identityOf(workspace, user) }),
});
