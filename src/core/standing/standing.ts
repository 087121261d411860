import type { Verdict } from '../citations/anchor.js';
import { shortId } from '../memory/ids.js';
import type { Memory } from '../memory/memory.js';
import { termsOf } from '../search/terms.js';
import { FACT_KINDS } from './expiry.js';
import type { Votes } from './votes.js';

/** Why a memory is in the review queue, the most pressing first. */
export const CONCERNS = ['conflict', 'outdated', 'gone', 'changed', 'possibly-replaced', 'expired'] as const;
type Concern = (typeof CONCERNS)[number];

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

interface Standing {
  superseded: boolean;
  labels: string[];
  concerns: Concern[];
  /** Multiplies the memory's score. */
  weight: number;
  volunteer: boolean;
}

const WEIGHTS = { valid: 1, changed: 0.8, sideEdit: 0.95, gone: 0.75, outdated: 0.7, unmerged: 0.85, expired: 0.95 };
/** Each net confirmation adds this much, up to three. */
const VOTE_WEIGHT = 0.03;

export const UNVERIFIED = 'unverified';

const isUnverified = ({ memory: { author, kind }, citations, votes }: Evidence): boolean =>
  author === 'agent' && (FACT_KINDS.includes(kind) || kind === 'summary') && citations.length === 0 && !votes.vouched;

/** Any edit changes a whole file. When the text merely names that file, only an edit in its own words casts doubt on it. */
function isSideEdit({ state, auto, wholeFile, path, diff = '' }: Verdict, { text }: Memory): boolean {
  if (state !== 'changed' || !auto || !wholeFile) return false;
  const said = new Set(termsOf(text.replaceAll(path, ' ')));
  return !termsOf(diff).some((term) => said.has(term));
}

const codeChanged = ({ citations, memory }: Evidence): boolean =>
  citations.some((citation) => citation.state === 'changed' && !isSideEdit(citation, memory));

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
    citations.some(({ state }) => state === 'changed') &&
      (codeChanged(evidence) ? 'cited code changed' : 'named file changed'),
    isUnverified(evidence) && UNVERIFIED,
    evidence.expired && 'expired',
  ].filter((label) => label !== false);
}

function concernsOf(evidence: Evidence): Concern[] {
  const { citations, votes, rivals, possiblyReplacedBy, expired } = evidence;
  const present: Record<Concern, boolean> = {
    conflict: rivals.length > 0,
    outdated: votes.outdated,
    gone: citations.some(({ state }) => state === 'gone'),
    changed: codeChanged(evidence),
    'possibly-replaced': possiblyReplacedBy !== undefined,
    expired,
  };
  return CONCERNS.filter((concern) => present[concern]);
}

function weightOf({ memory, citations, votes, unmerged, expired }: Evidence): number {
  const ofCitation = (citation: Verdict): number => WEIGHTS[isSideEdit(citation, memory) ? 'sideEdit' : citation.state];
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
