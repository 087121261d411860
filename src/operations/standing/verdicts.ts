import { join, posix } from 'node:path';
import type { Anchor, Verdict } from '../../core/citations/anchor.js';
import { Stamps } from '../../core/citations/stamp.js';
import type { WorkTree } from '../../core/citations/work-tree.js';
import type { MemoryEvent } from '../../core/memory/memory.js';
import type { Checks } from '../../core/standing/checks.js';
import type { Held } from '../../core/store/memories.js';
import type { Workspace } from '../workspace/workspace.js';

const [SHORTEST_PAUSE_MS, LONGEST_PAUSE_MS] = [5000, 15 * 60_000];
/** Code that has just been cut is about to be pasted, so for a while an edit to one of so many files ends the pause. */
const [WATCH_MS, MOST_WATCHED] = [60_000, 64];
const MOST_VERSIONS = 4;

interface Finding {
  verdict: Verdict;
  /** When it was checked, and since when its state has been the same. */
  at: number;
  since: number;
  watched?: string[];
  /** This checkout leaves the file out, so it can tell nothing about the code. */
  leftOut?: boolean;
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
async function versionsOf({ memory }: Held, events: readonly MemoryEvent[]): Promise<Version[]> {
  const versions: Version[] = [];
  for (const { id, type, data } of events.toReversed()) {
    if (type !== 'confirm' || !Array.isArray(data?.citations)) continue;
    // An event from an import or a teammate has not been looked into before.
    const { anchorSchema } = await import('../../core/citations/anchor.js');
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
    for (const version of await versionsOf(held, events)) {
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
      const { verdict, leftOut } = await this.check(held, anchor, `citation ${index} ${id}`);
      if (!leftOut) verdicts.push(verdict);
    }
    return verdicts;
  }

  private async check(held: Held, anchor: Anchor, subject: string): Promise<Finding> {
    const earlier = this.checks.get<Finding>(held, subject);
    const before = earlier?.outcome.verdict;
    // Taken before the file is read, so that an edit in between is noticed next time.
    const stamp = this.stamp(anchor, earlier?.outcome);
    if (earlier && earlier.stamp === stamp && !this.searchAgain(earlier.outcome)) return earlier.outcome;

    const { locate, openTree } = await import('./tree.js');
    this.tree ??= openTree(this.workspace, this.thorough ? 'thorough' : 'quick');
    const verdict = await locate(anchor, this.tree, before?.path);
    // A teammate who cites `.env` must not thereby show this machine's to a model.
    if (verdict.diff && held.memory.author === 'teammate' && (await this.tree.isIgnored(verdict.path)))
      verdict.diff = 'The file is ignored here, so its lines are not shown.';
    const at = Date.now();
    const outcome: Finding = { verdict, at, since: before?.state === verdict.state ? earlier!.outcome.since : at };
    if (verdict.state !== 'valid' && (await this.tree.isLeftOut(anchor.path))) outcome.leftOut = true;
    else if (verdict.state === 'gone' && at - outcome.since < WATCH_MS)
      outcome.watched = await this.tree.likelyHomesOf(anchor.path, MOST_WATCHED);
    this.checks.set(held, subject, { stamp: this.stamp(anchor, outcome) ?? '', outcome });
    if (verdict.movedFrom) this.checks.foundIn(held, verdict.path);
    return outcome;
  }

  /** Missing code can turn up in any file. That is likeliest soon after it was cut, so the pauses start short and grow. */
  private searchAgain({ verdict: { state }, at, since, leftOut }: Finding): boolean {
    if (this.thorough) return state !== 'valid';
    if (leftOut) return false;
    return state === 'gone' && Date.now() - at >= Math.min(Math.max(at - since, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS);
  }

  private stamp({ path }: Anchor, { verdict, watched = [] }: Partial<Finding> = {}): string | undefined {
    const { root, repository } = this.workspace.requireProject();
    this.stamps ??= new Stamps(root);
    if (verdict?.state !== 'gone') return this.stamps.of(verdict?.movedFrom ? [path, verdict.path] : [path]);
    // A new file shows in its folder, and a checkout in git's index.
    const files = [path, ...watched];
    const index = repository ? [join(repository.gitDir, 'index')] : [];
    return this.stamps.of([...files, ...new Set(['.', ...files.map((file) => posix.dirname(file))]), ...index]);
  }
}
