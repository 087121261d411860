const BUCKETS = 1 << 14;

/**
 * A vector that needs no model: the runs of four letters in a text, hashed. It brings together what stemming does not,
 * such as misspellings, "auth" and "authentication", or "setup" and "setUpClass". Holds the buckets that are set.
 */
export type HashedVector = readonly number[];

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
  return buckets;
}

export function hashedCosine(a: HashedVector, b: HashedVector): number {
  let shared = 0;
  visit++;
  for (let at = 0; at < a.length; at++) seenIn[a[at]!] = visit;
  for (let at = 0; at < b.length; at++) if (seenIn[b[at]!] === visit) shared++;
  return shared && shared / Math.sqrt(a.length * b.length);
}
