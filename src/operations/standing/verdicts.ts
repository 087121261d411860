import { posix } from 'node:path';
import type { Anchor, Verdict } from '../../core/citations/anchor.js';
import { Stamps } from '../../core/citations/stamp.js';
import type { WorkTree } from '../../core/citations/work-tree.js';
import type { MemoryEvent } from '../../core/memory/memory.js';
import type { Checks } from '../../core/standing/checks.js';
import type { Held } from '../../core/store/memories.js';
import type { Workspace } from '../workspace/workspace.js';

/** How much of the project a recall reads to find code that has left its file. The latest written files go first. */
const QUICK_SEARCH_BYTES = 8 * 1024 * 1024;
/** Missing code can turn up in any file, so the search for it is repeated now and then. */
const SEARCH_AGAIN_MS = 30_000;

/** The citations in force: those of the latest confirmation that brought any, else the memory's own. */
export async function anchorsOf(
  { memory }: Held,
  events: readonly MemoryEvent[],
): Promise<{ version: string; anchors: Anchor[] }> {
  const confirmation = events.findLast(({ type, data }) => type === 'confirm' && Array.isArray(data?.citations));
  if (!confirmation) return { version: '', anchors: memory.citations };
  // Events from an import or a teammate have not been looked into before.
  const { anchorSchema } = await import('../../core/citations/anchor.js');
  const given = confirmation.data!.citations as unknown[];
  return { version: confirmation.id, anchors: given.flatMap((anchor) => anchorSchema.safeParse(anchor).data ?? []) };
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
    const { project } = this.workspace;
    const { version, anchors } = await anchorsOf(held, events);
    const verdicts: Verdict[] = [];
    for (const [index, anchor] of anchors.entries()) {
      // A user memory is seen in every project, but its code is in one.
      if (!project || (held.memory.scope === 'user' && anchor.project !== project.id)) continue;
      verdicts.push(await this.check(held, anchor, `citation ${index}`, version));
    }
    return verdicts;
  }

  private async check(held: Held, anchor: Anchor, subject: string, version: string): Promise<Verdict> {
    const earlier = this.checks.get<Verdict>(held, subject);
    // Taken before the file is read, so that an edit in between is noticed next time.
    const stampBefore = this.stamp(anchor, earlier?.outcome, version);
    const searchAgain = this.thorough && earlier?.outcome.state === 'gone';
    if (earlier && earlier.stamp === stampBefore && !searchAgain) return earlier.outcome;

    const { locate, openTree } = await import('./tree.js');
    this.tree ??= openTree(this.workspace, this.thorough ? undefined : QUICK_SEARCH_BYTES);
    const verdict = await locate(anchor, this.tree, earlier?.outcome.path);
    this.checks.set(held, subject, { stamp: this.stamp(anchor, verdict, version) ?? '', outcome: verdict });
    if (verdict.movedFrom) this.checks.foundIn(held, verdict.path);
    return verdict;
  }

  private stamp({ path }: Anchor, verdict: Verdict | undefined, version: string): string | undefined {
    this.stamps ??= new Stamps(this.workspace.requireProject().root);
    const missing = verdict?.state === 'gone';
    const others = missing ? [posix.dirname(path), '.', '.git/index'] : verdict?.movedFrom ? [verdict.path] : [];
    const files = this.stamps.of([path, ...others]);
    return files && `${version} ${files} ${missing ? Math.floor(Date.now() / SEARCH_AGAIN_MS) : ''}`;
  }
}
