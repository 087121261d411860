/** Stored citations hold these hashes, so they must never change. */

const BASE = 0x01000193;

export function hashText(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), BASE);
  return (hash ^ (hash >>> 15)) | 0;
}

/** Hashes any run of a sequence in constant time. */
export class RunHashes {
  private readonly prefixes: Int32Array;
  private readonly powers: Int32Array;

  constructor(values: readonly number[]) {
    this.prefixes = new Int32Array(values.length + 1);
    this.powers = new Int32Array(values.length + 1).fill(1);
    values.forEach((value, index) => {
      this.prefixes[index + 1] = Math.imul(this.prefixes[index]!, BASE) + value;
      this.powers[index + 1] = Math.imul(this.powers[index]!, BASE);
    });
  }

  /** A run that reaches past either end is cut short. */
  of(start: number, length: number): number {
    const from = Math.max(start, 0);
    const to = Math.min(start + length, this.prefixes.length - 1);
    return (this.prefixes[to]! - Math.imul(this.prefixes[from]!, this.powers[to - from]!)) | 0;
  }

  /** Where the runs with this length and hash start. */
  find(hash: number, length: number): number[] {
    const { prefixes } = this;
    const power = this.powers[length] ?? 0;
    const starts: number[] = [];
    for (let start = 0; start + length < prefixes.length; start++) {
      if (((prefixes[start + length]! - Math.imul(prefixes[start]!, power)) | 0) === hash) starts.push(start);
    }
    return starts;
  }
}
