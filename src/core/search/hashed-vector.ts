const BUCKETS = 1 << 14;

/**
 * A vector that needs no model: the runs of four letters in a text, hashed. It brings together what stemming does not,
 * such as misspellings, "auth" and "authentication", or "setup" and "setUpClass". Holds the buckets that are set.
 */
export type HashedVector = Uint16Array;

const seenIn = new Uint32Array(BUCKETS);
let visit = 0;

const isLetter = (code: number): boolean => (code >= 97 && code <= 122) || (code >= 48 && code <= 57) || code > 191;

export function hashedVector(text: string): HashedVector {
  const lower = `${text.toLowerCase()} `;
  const buckets: number[] = [];
  let run = 0;
  let letters = 0;
  visit++;
  for (let at = 0; at < lower.length; at++) {
    const code = lower.charCodeAt(at);
    const inWord = isLetter(code);
    run = (run << 8) ^ (inWord ? code : 0);
    if (letters >= 2) {
      const bucket = Math.imul(run, 0x9e3779b1) >>> 18;
      if (seenIn[bucket] !== visit) buckets.push(bucket);
      seenIn[bucket] = visit;
    }
    letters = inWord ? letters + 1 : 0;
    if (!inWord) run = 0;
  }
  return Uint16Array.from(buckets);
}

/** Returns a function that gives the cosine between `vector` and another. */
export function hashedSimilarityTo(vector: HashedVector): (other: HashedVector) => number {
  const isSet = new Uint8Array(BUCKETS);
  for (const bucket of vector) isSet[bucket] = 1;
  return (other) => {
    let shared = 0;
    for (let at = 0; at < other.length; at++) shared += isSet[other[at]!]!;
    return shared && shared / Math.sqrt(vector.length * other.length);
  };
}
