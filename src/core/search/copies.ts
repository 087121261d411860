import { hashedCosine } from './hashed-vector.js';
import { type Hit, isNote } from './hit.js';
import { pathsOf } from './postings.js';
import { agree, contrast, differInParticulars, nested, overlap, statementOf } from './statement.js';
import { statementIn } from './subjects.js';
import { dot, spaceOf, understands } from './vector-space.js';

/** How alike two texts must be, in terms or in meaning, to take one place. */
interface Likeness {
  overlap: number;
  cosine: number;
}

/** Someone who asks should see every memory that may add something. */
export const NEARLY_THE_SAME: Likeness = { overlap: 0.85, cosine: 0.92 };
/** Unasked, the same point in other words is noise. */
export const THE_SAME_POINT: Likeness = { overlap: 0.6, cosine: 0.72 };

const LONGEST_COMPARED = 400;

function cosineOf({ nearest: a }: Hit, { nearest: b }: Hit): number {
  return a && b ? dot(a.vector, b.vector) / a.norm / b.norm : 0;
}

function isUnderstood({ store, memory }: Hit): boolean {
  const space = spaceOf(store);
  return space !== undefined && understands(space, memory.text);
}

/** Notes may be worded alike and still be about different things. */
function areOnDifferentThings({ memory: a }: Hit, { memory: b }: Hit): boolean {
  if (!nested(new Set(pathsOf(a)), new Set(pathsOf(b)))) return true;
  if (a.title && b.title && !nested(statementOf(a.title).terms, statementOf(b.title).terms)) return true;
  return differInParticulars(statementIn(a), statementIn(b));
}

const isCopy = (a: Hit, b: Hit, wanted: Likeness): boolean =>
  areWordedAlike(a, b, wanted) && !(isNote(a.memory) && isNote(b.memory) && areOnDifferentThings(a, b));

function areWordedAlike(a: Hit, b: Hit, wanted: Likeness): boolean {
  // Two commits on one subject are still two changes.
  const likeness = a.memory.kind === 'commit' && b.memory.kind === 'commit' ? NEARLY_THE_SAME : wanted;
  if (a.superseded !== b.superseded || Boolean(a.possiblyReplacedBy) !== Boolean(b.possiblyReplacedBy)) return false;
  if (a.memory.speaker !== b.memory.speaker && !isNote(a.memory) && !isNote(b.memory)) return false;
  if (a.memory.text === b.memory.text) return true;
  if (Math.max(a.memory.text.length, b.memory.text.length) > LONGEST_COMPARED) return false;
  const cosine = cosineOf(a, b);
  // Reading the statements is the slow part, and texts that share most terms share much of their spelling.
  if (cosine < likeness.cosine && hashedCosine(a.hashed, b.hashed) < likeness.overlap / 2) return false;
  const [first, second] = [statementIn(a.memory), statementIn(b.memory)];
  if (overlap(first, second) < likeness.overlap && (cosine < likeness.cosine || ![a, b].every(isUnderstood)))
    return false;
  return agree(first, second) && (cosine >= NEARLY_THE_SAME.cosine || !contrast(first, second));
}

/** The leading hits, up to `limit` current ones, each standing for its near-copies and for their copies in turn. */
export function withoutCopies<Item extends Hit>(hits: readonly Item[], limit: number, likeness: Likeness): Item[] {
  const kept: Item[] = [];
  for (const hit of hits) {
    hit.copies = [];
    const [original, ...joined] = kept.filter((other) =>
      [other, ...other.copies].some((member) => isCopy(member, hit, likeness)),
    );
    if (!original && kept.filter(({ superseded }) => !superseded).length >= limit) break;
    if (original) original.copies.push(hit);
    else kept.push(hit);
    for (const other of joined) original!.copies.push(...kept.splice(kept.indexOf(other), 1), ...other.copies);
  }
  return kept;
}
