import * as z from 'zod/mini';
import { explain, TacitError } from '../../core/errors.js';
import { shortId } from '../../core/memory/ids.js';
import { rosterOf } from '../../core/sharing/chain.js';
import { Exchange, type SyncReport } from '../../core/sharing/exchange.js';
import { eraseRetracted } from '../../core/sharing/ledger.js';
import { noTeam, updateSyncState } from '../../core/sharing/membership.js';
import { proposedMemories, sharedAs } from '../../core/sharing/shared.js';
import { lazySchema } from '../../core/validate.js';
import { afterSave } from '../models/after-save.js';
import { defineOperation } from '../operation.js';
import type { Workspace } from '../workspace/workspace.js';
import { withRemote } from './remotes.js';
import { syncLater, syncSoon } from './schedule.js';
import { requireTeam, type Team, teamsOf } from './teams.js';

interface SyncOptions {
  full?: boolean;
  signal?: AbortSignal;
}

/** Runs an exchange with a team's remote, and records how it went for `tacit status`. */
export async function withExchange<Result>(
  workspace: Workspace,
  team: Team,
  work: (exchange: Exchange) => Promise<Result>,
  options: SyncOptions = {},
): Promise<Result> {
  const { store, membership } = team;
  const stores = await workspace.stores();
  const onProgress = (done: number, total: number): void => workspace.progress({ label: 'Syncing', done, total });
  try {
    return await withRemote(workspace, { ...membership, signal: options.signal }, async (remote) => {
      const exchange = new Exchange({ ...team, stores, remote, onProgress }, options);
      const result = await work(exchange);
      updateSyncState(store, { time: new Date().toISOString(), fault: undefined });
      if (exchange.report.received) await afterSave(workspace.as({ author: 'teammate' }), store);
      await syncLater(workspace, store);
      return result;
    });
  } catch (error) {
    if (!store.replaced && !options.signal?.aborted) updateSyncState(store, { fault: explain(error) });
    throw error;
  }
}

export function syncTeam(workspace: Workspace, team: Team, options?: SyncOptions): Promise<SyncReport> {
  return withExchange(workspace, team, (exchange) => exchange.sync().then(() => exchange.report), options);
}

export const refusedSchema = lazySchema(() => z.object({ record: z.string(), reason: z.string() }));

export const reportSchema = lazySchema(() =>
  z.object({
    sent: z.int(),
    received: z.int(),
    retracted: z.int(),
    /** Records that were refused for the first time. */
    quarantined: z.array(refusedSchema()),
    rolledBack: z.boolean(),
  }),
);

const combine = (a: SyncReport, b: SyncReport): SyncReport => ({
  sent: a.sent + b.sent,
  received: a.received + b.received,
  retracted: a.retracted + b.retracted,
  quarantined: [...a.quarantined, ...b.quarantined],
  rolledBack: a.rolledBack || b.rolledBack,
});

export const sync = defineOperation({
  summary: "Exchange shared memories with the team's remote, and user memory with your own",
  effect: 'manage',
  input: z.strictObject({ full: z.optional(z.boolean()) }),
  output: () => z.extend(reportSchema(), { /** Memories that wait for a person to share them. */ proposed: z.int() }),
  async run(workspace, { full }) {
    const teams = await teamsOf(workspace);
    if (!teams.length) throw noTeam(!workspace.project);
    // One remote being down must not hold up the other.
    const syncs = teams.map((team) => syncTeam(workspace, team, { full }));
    await Promise.allSettled(syncs);
    const proposed = teams.flatMap(({ store }) => proposedMemories(store)).length;
    return { ...(await Promise.all(syncs)).reduce(combine), proposed };
  },
});

export const retract = defineOperation({
  summary: 'Erase a shared memory for the whole team, as its author or an admin',
  effect: 'guarded',
  input: z.strictObject({ id: z.string() }),
  output: () => z.object({ id: z.string() }),
  async run(workspace, { id: name }) {
    const { store, membership } = await requireTeam(workspace);
    const id = sharedAs(store, name)?.local ?? (await workspace.find(name)).memory.id;
    const shared = sharedAs(store, id);
    const hint = `\`tacit forget ${shortId(id)}\` erases it on this machine.`;
    if (!shared) throw new TacitError('not_found', `${shortId(id)} is not shared.`, { hint });
    if (shared.author !== membership.me && !rosterOf(store).members.get(membership.me)?.admin)
      throw new TacitError('not_permitted', 'Only its author or an admin can retract a memory.', { hint });
    store.run(`UPDATE shared SET state = 'retracting' WHERE local = ?`, id);
    eraseRetracted(store);
    await syncSoon(workspace, store);
    return { id };
  },
});
