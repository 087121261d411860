import type { Verdict } from '../citations/anchor.js';
import { shortId } from '../memory/ids.js';
import type { Memory } from '../memory/memory.js';
import { FACT_KINDS } from './expiry.js';
import type { Votes } from './votes.js';

/** Why a memory is in the review queue, the most pressing first. */
export const CONCERNS = ['conflict', 'outdated', 'gone', 'changed', 'possibly-replaced', 'expired'] as const;
export type Concern = (typeof CONCERNS)[number];

/** All that is known about whether a memory still holds. Lists hold ids. */
export interface Evidence {
  memory: Memory;
  citations: Verdict[];
  votes: Votes;
  pinned: boolean;
  expired: boolean;
  /** The branch that it comes from, when that work is neither here nor merged. */
  unmerged: string | undefined;
  replacedBy: string[];
  /** Those of them that are reverting commits. */
  revertedBy: string[];
  /** Replacements that come from unmerged work, and so do not hold here yet. */
  replacedElsewhereBy: string[];
  /** Other live corrections of a memory that it corrects. */
  rivals: string[];
  possiblyReplacedBy: string | undefined;
}

export interface Standing {
  superseded: boolean;
  labels: string[];
  concerns: Concern[];
  /** Multiplies the memory's score. */
  weight: number;
  volunteer: boolean;
}

const WEIGHTS = { changed: 0.8, fileEdited: 0.95, gone: 0.75, outdated: 0.7, unmerged: 0.85, expired: 0.95 };
/** Each net confirmation adds this much, up to three. */
const VOTE_WEIGHT = 0.03;

const isUnverified = ({ memory: { author, kind }, citations, votes }: Evidence): boolean =>
  author === 'agent' && (FACT_KINDS.includes(kind) || kind === 'summary') && citations.length === 0 && !votes.vouched;

function labelsOf(evidence: Evidence): string[] {
  const { votes, citations, unmerged, possiblyReplacedBy } = evidence;
  return [
    evidence.pinned && 'pinned',
    votes.retired && (votes.promotedTo ? `promoted to ${votes.promotedTo}` : 'retired'),
    ...evidence.replacedBy.map(
      (id) => `${evidence.revertedBy.includes(id) ? 'reverted' : 'replaced'} by ${shortId(id)}`,
    ),
    ...evidence.replacedElsewhereBy.map((id) => `replaced in unmerged work by ${shortId(id)}`),
    ...evidence.rivals.map((id) => `conflicts with ${shortId(id)}`),
    possiblyReplacedBy !== undefined && `possibly replaced by ${shortId(possiblyReplacedBy)}`,
    votes.outdated && 'reported outdated',
    unmerged !== undefined && `from unmerged branch ${unmerged}`,
    citations.some(({ state }) => state === 'gone') && 'cited code is gone',
    citations.some(({ state }) => state === 'changed') && 'cited code changed',
    isUnverified(evidence) && 'unverified',
    evidence.expired && 'expired',
  ].filter((label) => label !== false);
}

function concernsOf({ citations, votes, rivals, possiblyReplacedBy, expired }: Evidence): Concern[] {
  const present: Record<Concern, boolean> = {
    conflict: rivals.length > 0,
    outdated: votes.outdated,
    gone: citations.some(({ state }) => state === 'gone'),
    changed: citations.some(({ state }) => state === 'changed'),
    'possibly-replaced': possiblyReplacedBy !== undefined,
    expired,
  };
  return CONCERNS.filter((concern) => present[concern]);
}

function weightOf({ citations, votes, unmerged, expired }: Evidence): number {
  // That a file which the text merely names was edited says little about the memory.
  const ofCitation = ({ state, auto, wholeFile }: Verdict): number =>
    state === 'valid' ? 1 : WEIGHTS[state === 'changed' && auto && wholeFile ? 'fileEdited' : state];
  return (
    Math.min(1, ...citations.map(ofCitation)) *
    (votes.outdated ? WEIGHTS.outdated : 1 + VOTE_WEIGHT * Math.min(Math.max(votes.up - votes.down, 0), 3)) *
    (unmerged === undefined ? 1 : WEIGHTS.unmerged) *
    (expired ? WEIGHTS.expired : 1)
  );
}

export function standingOf(evidence: Evidence): Standing {
  const { memory, votes, citations, pinned, unmerged } = evidence;
  const superseded = memory.status === 'superseded' || votes.retired || evidence.replacedBy.length > 0;
  // Seen from elsewhere, the code of unmerged work is bound to differ.
  const concerns = superseded || unmerged !== undefined ? [] : concernsOf(evidence);
  const allGone = citations.length > 0 && citations.every(({ state }) => state === 'gone');
  // A pin is a person's decision, which only a person's report outweighs.
  const doubted = pinned ? votes.outdatedByPerson : votes.outdated || allGone || concerns.includes('possibly-replaced');
  return {
    superseded,
    labels: labelsOf(evidence),
    concerns,
    weight: weightOf(evidence),
    volunteer: !superseded && !doubted && !evidence.expired && unmerged === undefined,
  };
}
