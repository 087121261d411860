import * as z from 'zod/mini';
import { TacitError } from '../errors.js';
import { maskSecrets, maskSecretsKeepingLines } from '../redact/redact.js';

export const MAX_CODE_LENGTH = 12_000;
export const MAX_OTHER_NAMES = 80;
const MAX_PATH_LENGTH = 1024;
export const MAX_SYMBOL_LENGTH = 400;

/** Whether a path is relative, in normal form, and stays in the project and out of git's own folder. */
export const isProjectPath = (path: string): boolean =>
  path.length <= MAX_PATH_LENGTH &&
  !/^[a-z]:|[\\\p{Cc}]/iu.test(path) &&
  path.split('/').every((part) => !/^(?:\.{0,2}|\.git)$/i.test(part));

const line = z.int().check(z.gte(1));
const count = z.int().check(z.gte(0));
const hash = z.int32();
const digest = z.string().check(z.regex(/^[\w-]{22}$/));
const symbol = z.string().check(z.minLength(1), z.maxLength(MAX_SYMBOL_LENGTH));

/** The comments and blank lines between an end of the cited lines and their code. */
const marginSchema = z.object({ lines: z.int().check(z.gte(-10_000), z.lte(1_000_000)), prose: hash });

/** What identifies cited code wherever it goes. All of it derives from masked text, so it gives no secret away. */
const printSchema = z.object({
  /** How many terms it has, their hash for searching, and their digest for certainty. */
  length: count,
  hash,
  digest,
  /** The comments between its first and last line of code. */
  prose: hash,
  above: marginSchema,
  below: marginSchema,
  /** The decorators that precede it and were not cited. */
  decorators: hash,
  /** The names of the blocks around it, and how it is nested in the innermost of them. */
  scope: hash,
  nesting: hash,
  /** The nearest term, and the nearest few terms, on each side. */
  before: z.tuple([hash, hash]),
  after: z.tuple([hash, hash]),
  /** Each statement that starts in it also ends in it. */
  closed: z.boolean(),
  /** How often the same code stood in its file, in its scope, and between the same neighbours. */
  copies: count,
  copiesInScope: count,
  copiesAlike: count,
  /** How many copies stood above it. */
  copiesAbove: count,
  /** The qualified name that it defines, and whether that is a function, type or top-level value. */
  name: z.optional(symbol),
  standalone: z.boolean(),
  /** The names that were defined near it. What bears one of them is not this code under a new name. */
  otherNames: z.array(hash).check(z.maxLength(MAX_OTHER_NAMES)),
});

export const anchorSchema = z
  .object({
    /** Relative to the project root, with forward slashes. */
    path: z.string().check(z.refine(isProjectPath, 'must be a relative path inside the project')),
    /** Absent when the whole file is cited. */
    start: z.optional(line),
    end: z.optional(line),
    symbol: z.optional(symbol),
    /** Cited because the memory's text names it. */
    auto: z.optional(z.boolean()),
    /** For a user memory, the project that the code is in. */
    project: z.optional(z.string().check(z.maxLength(100))),
    /** The commit that was checked out. */
    commit: z.optional(z.string().check(z.regex(/^[\da-f]{40,64}$/))),
    /** The cited lines with secrets masked, or only the first of them if `cut`. */
    code: z.optional(z.string().check(z.maxLength(MAX_CODE_LENGTH))),
    cut: z.optional(z.boolean()),
    print: z.optional(printSchema),
    /** The whole file with secrets masked. While it is the same, nothing needs parsing. */
    file: z.optional(z.object({ digest, lines: line })),
    /** For a binary file, in place of `code` and `print`. */
    bytes: z.optional(digest),
  })
  .check(
    z.refine(
      ({ start, end }) => (start === undefined ? end === undefined : end !== undefined && start <= end),
      'needs both `start` and `end`, in that order, or neither',
    ),
  );

/** A place in the code as it was when a memory cited it. It needs nothing else to be checked in any checkout. */
export type Anchor = z.infer<typeof anchorSchema>;
export type Print = z.infer<typeof printSchema>;
export type Margin = z.infer<typeof marginSchema>;

/** What became of a citation. The place is where the code is now or, if it is gone, where it was. */
export interface Verdict {
  state: 'valid' | 'changed' | 'gone';
  path: string;
  start: number;
  end: number;
  symbol?: string;
  wholeFile?: boolean;
  auto?: boolean;
  /** The file that was cited, if the code is in another now. */
  movedFrom?: string;
  /** What changed, as a short unified diff. */
  diff?: string;
}

/** For an anchor that was made elsewhere, and so may not have been masked. */
export function maskAnchor(anchor: Anchor): Anchor {
  const { code, symbol } = anchor;
  return {
    ...anchor,
    ...(code !== undefined && { code: maskSecretsKeepingLines(code).slice(0, MAX_CODE_LENGTH) }),
    ...(symbol !== undefined && { symbol: maskSecrets(symbol).slice(0, MAX_SYMBOL_LENGTH) }),
  };
}

/** Nothing if the place cannot be cited, as when the file no longer has those lines or that symbol. */
export function unlessRefused(cite: () => Anchor): Anchor | undefined {
  try {
    return cite();
  } catch (error) {
    if (error instanceof TacitError) return undefined;
    throw error;
  }
}
