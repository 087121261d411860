import { readFileSync, type Stats } from 'node:fs';
import { messageOf, TacitError } from '../errors.js';
import { maskSecretsKeepingLines } from '../redact/redact.js';
import { digestOf } from './print.js';
import { Source } from './source.js';
import { mayDefine } from './syntax/names.js';

export const MAX_FILE_BYTES = 4 * 1024 * 1024;

/** A file's text without its secrets, which is the only form in which code is compared, stored or shown. */
export class MaskedText {
  readonly text: string;
  private parsed: Source | undefined;
  private hashed: string | undefined;

  constructor(
    private readonly path: string,
    text: string,
  ) {
    this.text = maskSecretsKeepingLines(text.replace(/\r\n?/g, '\n'));
  }

  get digest(): string {
    return (this.hashed ??= digestOf(this.text));
  }

  get source(): Source {
    return (this.parsed ??= new Source(this.path, this.text));
  }
}

/** A server or an import cites the same few files again and again. */
const recentlyRead = new Map<string, { bytes: Buffer; masked: MaskedText }>();
const [KEPT_FILES, KEPT_BYTES] = [16, 256 * 1024];

/** A file of the work tree. It is read and parsed on first use. */
export class TreeFile {
  private content: Buffer | undefined;
  private decoded: string | undefined;
  private maskedText: MaskedText | undefined;
  private textual: boolean | undefined;
  private words: Set<string> | undefined;
  private searches = 0;

  constructor(
    readonly path: string,
    private readonly realPath: string,
    readonly stats: Stats,
  ) {}

  get bytes(): Buffer {
    try {
      return (this.content ??= readFileSync(this.realPath));
    } catch (cause) {
      throw new TacitError('unavailable', `Cannot read ${this.path}: ${messageOf(cause)}`, { cause });
    }
  }

  get isTooLarge(): boolean {
    return this.stats.size > MAX_FILE_BYTES;
  }

  get isText(): boolean {
    return (this.textual ??= !this.isTooLarge && !this.bytes.subarray(0, 8000).includes(0));
  }

  get masked(): MaskedText {
    if (this.maskedText) return this.maskedText;
    const known = recentlyRead.get(this.path);
    const masked = known?.bytes.equals(this.bytes) ? known.masked : new MaskedText(this.path, this.text);
    recentlyRead.delete(this.path);
    if (this.bytes.length <= KEPT_BYTES) recentlyRead.set(this.path, { bytes: this.bytes, masked });
    if (recentlyRead.size > KEPT_FILES) recentlyRead.delete(recentlyRead.keys().next().value!);
    return (this.maskedText = masked);
  }

  get source(): Source {
    return this.masked.source;
  }

  /** May also be true of part of a word. */
  holds(word: string): boolean {
    // Scanning is faster for a few citations, and a set for many.
    if (++this.searches === 200) this.words = new Set(this.text.match(/[\p{L}\p{N}_$]+/gu));
    return this.words?.has(word) ?? this.text.includes(word);
  }

  /** The most of these words that stand within so many characters of each other. */
  mostTogether(words: readonly string[], span: number): number {
    const { text } = this;
    const sightings = words.flatMap((word) => {
      const found: { word: string; at: number }[] = [];
      for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) found.push({ word, at });
      return found;
    });
    const lastSeen = new Map<string, number>();
    let most = 0;
    for (const { word, at } of sightings.sort((a, b) => a.at - b.at)) {
      lastSeen.set(word, at);
      for (const [other, seenAt] of lastSeen) if (at - seenAt > span) lastSeen.delete(other);
      most = Math.max(most, lastSeen.size);
    }
    return most;
  }

  /** Whether some line looks like a definition of this name. */
  mayDefine(name: string): boolean {
    const { text } = this;
    for (let at = text.indexOf(name), end; at >= 0; at = end < 0 ? -1 : text.indexOf(name, end)) {
      end = text.indexOf('\n', at);
      if (mayDefine(text.slice(text.lastIndexOf('\n', at) + 1, end < 0 ? undefined : end), name)) return true;
    }
    return false;
  }

  private get text(): string {
    return (this.decoded ??= new TextDecoder().decode(this.bytes));
  }
}
