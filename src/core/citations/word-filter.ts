const IN_WORD = Uint8Array.from({ length: 256 }, (_, byte) => Number(/[\w$]/.test(String.fromCharCode(byte))));
const SEED = 0x811c9dc5 | 0;

const mix = (hash: number, byte: number): number => Math.imul(hash ^ byte, 0x01000193);

export const wordHash = (word: string): number => Buffer.from(word).reduce(mix, SEED);

/** Three bits of one slot, so that a word costs one access to memory. */
function maskOf(hash: number): number {
  const spread = Math.imul(hash, 0x9e3779b1);
  return (1 << (spread >>> 27)) | (1 << (spread >>> 22)) | (1 << (spread >>> 17));
}

/** The ASCII words of a file in an eighth of its size, as a Bloom filter: now and then an absent word passes too. */
export class WordFilter {
  private readonly slots: Int32Array;

  constructor(bytes: Uint8Array) {
    const slots = (this.slots = new Int32Array(16 + (bytes.length >>> 5)));
    for (let at = 0; at < bytes.length; at++) {
      if (!IN_WORD[bytes[at]!]) continue;
      let hash = SEED;
      while (at < bytes.length && IN_WORD[bytes[at]!]) hash = mix(hash, bytes[at++]!);
      slots[(hash >>> 1) % slots.length]! |= maskOf(hash);
    }
  }

  mayHold(hash: number): boolean {
    const mask = maskOf(hash);
    return (this.slots[(hash >>> 1) % this.slots.length]! & mask) === mask;
  }
}
