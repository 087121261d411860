import type { MemoryEvent } from '../../core/memory/memory.js';
import { Checks } from '../../core/standing/checks.js';
import { isExpired } from '../../core/standing/expiry.js';
import { contradictedBy, withName } from '../../core/standing/links.js';
import { type Evidence, standingOf } from '../../core/standing/standing.js';
import { tally, type Votes } from '../../core/standing/votes.js';
import { eventsOf, isPinned, selectEvents } from '../../core/store/event-queries.js';
import { type Held, portable, replacementsOf } from '../../core/store/memories.js';
import type { Store } from '../../core/store/store.js';
import { isTaskNote } from '../../core/tasks/task.js';
import type { Result } from '../results.js';
import type { Workspace } from '../workspace/workspace.js';
import { Branches } from './branches.js';
import { Verdicts } from './verdicts.js';

interface Assessed {
  result: Result;
  /** Multiplies the memory's score. */
  weight: number;
  /** Whether it may be offered without being asked for. */
  volunteer: boolean;
}

/** A search may already suspect which later memory contradicts a hit. */
type Candidate = Held & { possiblyReplacedBy?: string };

const idsOf = (held: readonly Held[]): string[] => held.map(({ memory }) => memory.id);

/** Asks each store once, which is several times faster than asking for each memory. */
function eventsFinder(held: readonly Held[]): (one: Held) => MemoryEvent[] {
  const found = new Map<Store, Map<string, MemoryEvent[]>>();
  for (const [store, own] of Map.groupBy(held, ({ store }) => store)) {
    const events = selectEvents(store, 'memory IN (SELECT value FROM json_each(?))', JSON.stringify(idsOf(own)));
    found.set(
      store,
      Map.groupBy(events, ({ memory }) => memory),
    );
  }
  return ({ store, memory }) => found.get(store)?.get(memory.id) ?? [];
}

class Assessor {
  readonly checks = new Checks();
  private readonly verdicts: Verdicts;
  private readonly branches: Branches;

  constructor(
    private readonly workspace: Workspace,
    private readonly stores: Store[],
    private readonly now: number,
    thorough: boolean,
  ) {
    this.verdicts = new Verdicts(workspace, this.checks, thorough);
    this.branches = new Branches(workspace, this.checks);
  }

  async gather(held: Candidate, events: readonly MemoryEvent[]): Promise<Evidence> {
    const { memory } = held;
    const [votes, pinned] = [tally(events), isPinned(events)];
    const citations = memory.citations.length + events.length > 0 ? await this.verdicts.of(held, events) : [];
    const merge = await this.branches.stateOf(held, events);
    // Of a branch that this clone never had, only the cited code can tell whether it has arrived.
    const arrived = merge === 'unknown' && citations.length > 0 && citations.every(({ state }) => state === 'valid');
    const replacements = replacementsOf(this.stores, memory);
    const inForce = await this.fromHere(replacements);
    const ended = inForce.length > 0 || votes.retired;
    return {
      memory,
      citations,
      votes,
      pinned,
      expired: !pinned && isExpired(held, votes.confirmedAt, this.workspace.settings.expiryDays, this.now),
      unmerged: merge === 'merged' || arrived ? undefined : memory.branch,
      replacedBy: idsOf(inForce),
      revertedBy: idsOf(inForce.filter((later) => later.memory.details?.reverts !== undefined)),
      replacedElsewhereBy: idsOf(replacements.filter((later) => !inForce.includes(later))),
      rivals: ended ? [] : idsOf(await this.rivalsOf(held, votes)),
      possiblyReplacedBy: ended ? undefined : await this.latestContradicting(held, votes),
    };
  }

  private async isFromHere(held: Held): Promise<boolean> {
    return (await this.branches.stateOf(held, this.eventsOf(held))) !== 'unmerged';
  }

  private async fromHere(held: Held[]): Promise<Held[]> {
    const kept: Held[] = [];
    for (const one of held) if (await this.isFromHere(one)) kept.push(one);
    return kept;
  }

  private eventsOf({ store, memory }: Held): MemoryEvent[] {
    return eventsOf(store, memory.id);
  }

  private stillClaims(held: Held): boolean {
    const { retired, outdated } = tally(this.eventsOf(held));
    return (
      !retired &&
      !outdated &&
      held.memory.status !== 'superseded' &&
      replacementsOf(this.stores, held.memory).length === 0
    );
  }

  /** A person who confirms a memory after its rival was saved has seen both. */
  private rivalsOf({ memory }: Held, votes: Votes): Promise<Held[]> {
    const siblings = memory.replaces.flatMap((name) =>
      replacementsOf(this.stores, withName(this.stores, name)?.memory ?? { id: name }),
    );
    const others = new Map(siblings.map((held) => [held.memory.id, held]));
    others.delete(memory.id);
    const settled = (rival: Held): boolean => votes.vouched && votes.confirmedAt >= rival.memory.storedAt;
    return this.fromHere([...others.values()].filter((rival) => !settled(rival) && this.stillClaims(rival)));
  }

  private async latestContradicting(held: Candidate, { confirmedAt }: Votes): Promise<string | undefined> {
    // A task's note tells how things are, and a fact often how they should be, so neither overturns the other.
    const open = (later: Held): boolean =>
      isTaskNote(later.memory) === isTaskNote(held.memory) &&
      later.memory.storedAt > confirmedAt &&
      this.stillClaims(later);
    const suspect = held.possiblyReplacedBy === undefined ? undefined : withName(this.stores, held.possiblyReplacedBy);
    const noted = held.memory.kind === 'commit' || held.memory.kind === 'turn' ? [] : contradictedBy(held);
    for (const later of [...noted, ...(suspect ? [suspect] : [])].reverse())
      if (open(later) && (await this.isFromHere(later))) return later.memory.id;
    return undefined;
  }
}

function toAssessed({ memory }: Held, evidence: Evidence): Assessed {
  const { superseded, labels, concerns, weight, volunteer } = standingOf(evidence);
  const { citations, pinned, replacedBy, unmerged, votes } = evidence;
  const result: Result = {
    ...portable(memory),
    ref: memory.ref ?? null,
    status: superseded ? 'superseded' : memory.status,
    ...{ citations, pinned, replacedBy, unmerged, concerns, labels },
    possiblyReplacedBy: evidence.possiblyReplacedBy,
    conflictsWith: evidence.rivals,
    votes: { up: votes.up, down: votes.down },
  };
  return { result, weight, volunteer };
}

/**
 * Gives each memory its standing, in the order given. Every result on every surface comes from here.
 * `thorough` spends what it takes to find code that has left its file.
 */
export async function assess(
  workspace: Workspace,
  held: readonly Candidate[],
  now = Date.now(),
  { thorough = false } = {},
): Promise<Assessed[]> {
  const assessor = new Assessor(workspace, await workspace.stores(), now, thorough);
  const eventsFor = eventsFinder(held);
  const assessed: Assessed[] = [];
  for (const one of held) {
    assessed.push(toAssessed(one, await assessor.gather(one, eventsFor(one))));
    if (thorough && held.length > 100)
      workspace.progress({ label: 'Checking', done: assessed.length, total: held.length });
  }
  assessor.checks.save();
  return assessed;
}

export async function resultsOf(...call: Parameters<typeof assess>): Promise<Result[]> {
  return (await assess(...call)).map(({ result }) => result);
}

/** The standing of a memory that is about to be acted on. */
export async function resultOf(workspace: Workspace, held: Held): Promise<Result> {
  return (await resultsOf(workspace, [held], Date.now(), { thorough: true }))[0]!;
}

/** Those whose cited code is in this file now. It costs less than their whole standing. */
export async function withCodeIn(workspace: Workspace, path: string, held: readonly Held[]): Promise<Held[]> {
  const checks = new Checks();
  const verdicts = new Verdicts(workspace, checks, false);
  const eventsFor = eventsFinder(held);
  const found: Held[] = [];
  for (const one of held)
    if ((await verdicts.of(one, eventsFor(one))).some((place) => place.path === path)) found.push(one);
  checks.save();
  return found;
}
