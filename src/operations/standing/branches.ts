import { join } from 'node:path';
import type { Checkout, Repository } from '../../adapters/git/layout.js';
import type { MergeState, Origin } from '../../adapters/git/merged.js';
import { Stamps } from '../../core/citations/stamp.js';
import { readTextIfAny } from '../../core/disk.js';
import { codeOf } from '../../core/errors.js';
import type { MemoryEvent } from '../../core/memory/memory.js';
import type { Checks } from '../../core/standing/checks.js';
import type { Held } from '../../core/store/memories.js';
import type { Workspace } from '../workspace/workspace.js';

/** The stamp of work that has reached a trunk, which it does not leave again. */
const FOR_GOOD = 'merged';

/** Where a memory was saved, and where it was said again since. Nothing if any of that was on no branch. */
function originsOf({ memory }: Held, events: readonly MemoryEvent[]): Origin[] {
  const { branch, commit, scope, kind, time } = memory;
  if (!branch || !commit || scope !== 'repo' || kind === 'preference' || kind === 'file') return [];
  const confirmed = events.flatMap(({ type, data, time }) =>
    type === 'confirm' && typeof data?.branch === 'string' && typeof data.commit === 'string'
      ? { branch: data.branch, commit: data.commit, time: Date.parse(time) }
      : [],
  );
  return [{ branch, commit, time: Date.parse(time), exact: kind === 'commit' }, ...confirmed];
}

/** Tells which memories come from work that is neither checked out nor merged. Git is asked only when a ref has moved. */
export class Branches {
  private checkout: Promise<Checkout> | undefined;
  private stamps: Stamps | undefined;
  private trunkNames: string[] | undefined;
  private readonly asked = new Map<string, Promise<MergeState>>();

  constructor(
    private readonly workspace: Workspace,
    private readonly checks: Checks,
  ) {}

  async stateOf(held: Held, events: readonly MemoryEvent[]): Promise<MergeState> {
    const repository = this.workspace.project?.repository;
    const origins = originsOf(held, events);
    const isTrunk = ({ branch }: Origin): boolean => this.workspace.settings.trunkBranches.includes(branch);
    if (!repository || origins.length === 0 || origins.some(isTrunk)) return 'merged';
    const here = await (this.checkout ??= this.workspace.checkout());
    if (origins.some(({ branch }) => branch === here.branch || this.trunks(repository).includes(branch)))
      return 'merged';

    const states: MergeState[] = [];
    for (const origin of new Map(origins.toReversed().map((one) => [one.branch, one])).values()) {
      states.push(await this.check(held, repository, origin, here));
    }
    return states.includes('merged') ? 'merged' : states.includes('unmerged') ? 'unmerged' : 'unknown';
  }

  private trunks({ commonDir }: Repository): string[] {
    if (this.trunkNames) return this.trunkNames;
    const remoteHead = readTextIfAny(join(commonDir, 'refs/remotes/origin/HEAD')) ?? '';
    const remoteDefault = /^ref: refs\/remotes\/origin\/(.+)/.exec(remoteHead)?.slice(1) ?? [];
    return (this.trunkNames = [...new Set([...remoteDefault, ...this.workspace.settings.trunkBranches])]);
  }

  private async check(held: Held, repository: Repository, origin: Origin, here: Checkout): Promise<MergeState> {
    const subject = `branch ${origin.branch}`;
    const earlier = this.checks.get<MergeState>(held, subject);
    if (earlier?.stamp === FOR_GOOD) return 'merged';
    const refsOf = (name: string): string[] => [`refs/heads/${name}`, `refs/remotes/origin/${name}`];
    // Under reftable, only git can tell which branch is the remote's default.
    const trunks = [...this.trunks(repository).flatMap(refsOf), 'refs/remotes/origin/HEAD'];
    const refs = (this.stamps ??= new Stamps(repository.commonDir)).of([
      'packed-refs',
      'reftable',
      ...trunks,
      ...refsOf(origin.branch),
    ]);
    const stamp = refs && `${here.commit} ${refs}`;
    if (earlier && earlier.stamp === stamp) return earlier.outcome;

    const inTrunk = await this.ask(repository, origin, trunks);
    const onTrunk = this.trunks(repository).includes(here.branch ?? '');
    const outcome = inTrunk === 'unmerged' && !onTrunk ? await this.ask(repository, origin, ['HEAD']) : inTrunk;
    this.checks.set(held, subject, { stamp: inTrunk === 'merged' ? FOR_GOOD : (stamp ?? ''), outcome });
    return outcome;
  }

  private ask(repository: Repository, origin: Origin, targets: string[]): Promise<MergeState> {
    const key = [origin.branch, origin.commit, origin.exact, targets[0]].join(' ');
    const state =
      this.asked.get(key) ??
      import('../../adapters/git/merged.js')
        .then(({ mergeState }) => mergeState(repository, origin, targets))
        .catch((error: unknown) => {
          if (codeOf(error) === 'unavailable') return 'unknown' as const;
          throw error;
        });
    this.asked.set(key, state);
    return state;
  }
}
