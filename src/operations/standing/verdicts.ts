import { posix } from 'node:path';
import { type Anchor, anchorSchema, type Verdict } from '../../core/citations/anchor.js';
import { Stamps } from '../../core/citations/stamp.js';
import type { WorkTree } from '../../core/citations/work-tree.js';
import type { MemoryEvent } from '../../core/memory/memory.js';
import type { Checks } from '../../core/standing/checks.js';
import type { Held } from '../../core/store/memories.js';
import type { Workspace } from '../workspace/workspace.js';

/** How much of the project a recall reads to find code that has left its file. The latest written files go first. */
const QUICK_SEARCH_BYTES = 8 * 1024 * 1024;
const [NO_PAUSE_MS, LONGEST_PAUSE_MS] = [10_000, 15 * 60_000];
const MOST_VERSIONS = 4;

interface Finding {
  verdict: Verdict;
  /** When it was checked, and since when its state has been the same. */
  at: number;
  since: number;
}

interface Version {
  /** The id of the confirmation that brought it. */
  id: string;
  anchors: Anchor[];
}

/**
 * The versions of a memory's citations, the one in force first. A confirmation that only followed the code leaves the
 * version before it standing too: the memory held for both, so a revert or another branch does not put it in doubt.
 */
function versionsOf({ memory }: Held, events: readonly MemoryEvent[]): Version[] {
  const versions: Version[] = [];
  for (const { id, type, data } of events.toReversed()) {
    if (type !== 'confirm' || !Array.isArray(data?.citations)) continue;
    // An event from an import or a teammate has not been looked into before.
    versions.push({ id, anchors: data.citations.flatMap((anchor) => anchorSchema.safeParse(anchor).data ?? []) });
    if (!data.followsCode || versions.length === MOST_VERSIONS) return versions;
  }
  return [...versions, { id: '', anchors: memory.citations }];
}

/** Checks citations against the work tree. While a file is unchanged, that costs one `stat`. */
export class Verdicts {
  private stamps: Stamps | undefined;
  private tree: WorkTree | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly checks: Checks,
    /** Searches the whole project for missing code, whatever an earlier search found. */
    private readonly thorough: boolean,
  ) {}

  async of(held: Held, events: readonly MemoryEvent[]): Promise<Verdict[]> {
    let inForce: Verdict[] | undefined;
    for (const version of versionsOf(held, events)) {
      const verdicts = await this.ofVersion(held, version);
      if (verdicts.length > 0 && verdicts.every(({ state }) => state === 'valid')) return verdicts;
      inForce ??= verdicts;
    }
    return inForce ?? [];
  }

  private async ofVersion(held: Held, { id, anchors }: Version): Promise<Verdict[]> {
    const { project } = this.workspace;
    const verdicts: Verdict[] = [];
    for (const [index, anchor] of anchors.entries()) {
      // A user memory is seen in every project, but its code is in one.
      if (!project || (held.memory.scope === 'user' && anchor.project !== project.id)) continue;
      verdicts.push(await this.check(held, anchor, `citation ${index} ${id}`));
    }
    return verdicts;
  }

  private async check(held: Held, anchor: Anchor, subject: string): Promise<Verdict> {
    const earlier = this.checks.get<Finding>(held, subject);
    const before = earlier?.outcome.verdict;
    // Taken before the file is read, so that an edit in between is noticed next time.
    const stamp = this.stamp(anchor, before);
    if (earlier && earlier.stamp === stamp && !this.searchAgain(earlier.outcome)) return earlier.outcome.verdict;

    const { locate, openTree } = await import('./tree.js');
    this.tree ??= openTree(this.workspace, this.thorough ? undefined : QUICK_SEARCH_BYTES);
    const verdict = await locate(anchor, this.tree, before?.path);
    const at = Date.now();
    const outcome: Finding = { verdict, at, since: before?.state === verdict.state ? earlier!.outcome.since : at };
    this.checks.set(held, subject, { stamp: this.stamp(anchor, verdict) ?? '', outcome });
    if (verdict.movedFrom) this.checks.foundIn(held, verdict.path);
    return verdict;
  }

  /** Missing code can turn up in any file. That is likeliest soon after it was cut, so the pauses start short and grow. */
  private searchAgain({ verdict: { state }, at, since }: Finding): boolean {
    if (this.thorough) return state !== 'valid';
    return state === 'gone' && Date.now() - at >= Math.min(at - since - NO_PAUSE_MS, LONGEST_PAUSE_MS);
  }

  private stamp({ path }: Anchor, verdict: Verdict | undefined): string | undefined {
    this.stamps ??= new Stamps(this.workspace.requireProject().root);
    // A new file or a checkout shows in these.
    if (verdict?.state === 'gone') return this.stamps.of([path, posix.dirname(path), '.', '.git/index']);
    return this.stamps.of(verdict?.movedFrom ? [path, verdict.path] : [path]);
  }
}
