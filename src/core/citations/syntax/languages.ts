/** What must be known of a language to tell its layout, which a formatter may change, from its meaning. */
export interface Language {
  /** Code is looked for only in files of the same family. */
  family: string;
  /** Patterns without capturing groups. */
  comment?: string;
  string?: string;
  word: string;
  /** Indentation carries meaning. */
  indented?: boolean;
  /** Values are known by the keys that lead to them. */
  data?: boolean;
  /** Matches the text of a string whose meaning depends on its kind of quote. */
  quoteMatters?: RegExp;
}

const WORD = String.raw`\d[\w]*\.(?![.\p{L}_])\w*|[\p{L}\p{N}\p{M}_$]+`;
/** In a command or a selector, `a/b` and `a / b` differ. */
const JOINED_WORD = String.raw`[\p{L}\p{N}\p{M}_$./~-]+`;

const SLASHES = String.raw`//.*|/\*[^]*?(?:\*/|$)`;
const HASH = String.raw`#.*`;
const SPACED_HASH = String.raw`(?<!\S)#.*`;

const oneLine = (quote: string): string =>
  String.raw`(?<!\\)${quote}[^${quote}\\\n]*(?:\\[^][^${quote}\\\n]*)*${quote}`;
const tripled = (quote: string): string => String.raw`${quote}{3}(?:\\[^]|[^\\])*?${quote}{3}`;
/** An apostrophe within a word opens no string. */
const QUOTED = String.raw`${oneLine('"')}|(?<![\p{L}\p{N}])${oneLine("'")}`;
const LONG_OR_QUOTED = `${tripled('"')}|${tripled("'")}|${QUOTED}`;
const CHARACTER = String.raw`'(?:[^'\\\n]|\\[^\n][^'\n]{0,9})'`;

const ALWAYS = /^/;
const EXPANDS = /[$`\\]|#\{/;
const ESCAPES = /\\/;

const cLike = (family: string, string = LONG_OR_QUOTED): Language => ({
  family,
  comment: SLASHES,
  string,
  word: WORD,
  quoteMatters: ALWAYS,
});
const scripted = (family: string, comment: string, word = WORD): Language => ({
  family,
  comment,
  string: LONG_OR_QUOTED,
  word,
  quoteMatters: EXPANDS,
});

/** Keyed by extension, or by the name of a file that has none. */
const TABLE: Record<string, Language> = {
  'js jsx mjs cjs ts tsx mts cts vue svelte astro': { family: 'script', comment: SLASHES, string: QUOTED, word: WORD },
  'py pyi pyw pyx bzl star': {
    family: 'python',
    comment: HASH,
    string: `[rRbBuUfFtT]{0,2}(?:${tripled('"')}|${tripled("'")}|${oneLine('"')}|${oneLine("'")})`,
    word: WORD,
    indented: true,
  },
  rs: cLike('rust', String.raw`[bc]?r(?:##"[^]*?"##|#"[^]*?"#|"[^"]*")|(?<!\\)"[^"\\]*(?:\\[^][^"\\]*)*"|${CHARACTER}`),
  go: cLike('go', `\`[^\`]*\`|${QUOTED}`),
  'c h cc cpp cxx hh hpp m mm': cLike('c', `${oneLine('"')}|${CHARACTER}`),
  'java kt kts scala groovy gradle': cLike('jvm'),
  'cs swift zig proto sol': cLike('braces'),
  'php dart': scripted('php', SLASHES),
  'rb rake gemfile rakefile ex exs pl pm r jl': scripted('ruby', SPACED_HASH),
  'tf hcl nix graphql gql': scripted('hcl', `${SPACED_HASH}|${SLASHES}`),
  'sh bash zsh fish ps1 dockerfile containerfile': scripted('shell', SPACED_HASH, JOINED_WORD),
  'mk makefile justfile': { ...scripted('make', SPACED_HASH, JOINED_WORD), indented: true },
  'nim coffee gd sass pug haml fs': { ...scripted('offside', SPACED_HASH), indented: true },
  'hs elm': { ...cLike('haskell', `${oneLine('"')}|${CHARACTER}`), comment: '-- .*', indented: true },
  sql: { ...cLike('sql'), comment: String.raw`--.*|/\*[^]*?(?:\*/|$)` },
  lua: { family: 'lua', comment: '--.*', string: QUOTED, word: WORD },
  'css scss less': { family: 'css', comment: `(?<!:)${SLASHES}`, string: QUOTED, word: JOINED_WORD },
  'html htm xml svg': { family: 'markup', string: QUOTED, word: WORD },
  'json jsonc json5': { family: 'json', comment: SLASHES, string: QUOTED, word: WORD, data: true },
  'yml yaml': {
    family: 'yaml',
    comment: SPACED_HASH,
    string: String.raw`${oneLine('"')}|(?<![\p{L}\p{N}])'[^'\n]*(?:''[^'\n]*)*'`,
    word: JOINED_WORD,
    indented: true,
    data: true,
    quoteMatters: ESCAPES,
  },
  'toml ini cfg conf properties env editorconfig': {
    ...scripted('ini', SPACED_HASH, JOINED_WORD),
    data: true,
    quoteMatters: ESCAPES,
  },
  'md mdx markdown txt rst adoc': { family: 'text', word: WORD },
};

const OTHER: Language = { family: 'other', string: QUOTED, word: WORD };

const BY_EXTENSION = new Map(
  Object.entries(TABLE).flatMap(([extensions, language]) => extensions.split(' ').map((name) => [name, language])),
);

const extensionOf = (path: string): string =>
  path.slice(Math.max(path.lastIndexOf('.'), path.lastIndexOf('/')) + 1).toLowerCase();

export const languageOf = (path: string): Language => BY_EXTENSION.get(extensionOf(path)) ?? OTHER;

/** The extensions of files that define no symbol: data, prose and markup, and translations and generated files. */
export const NOT_CODE = [
  ...[...BY_EXTENSION].flatMap(([name, { data, family }]) =>
    data || family === 'text' || family === 'markup' ? name : [],
  ),
  ...'po pot xlf csv tsv jsonl lock map snap patch diff log pdf png jpg gif'.split(' '),
];

export const isCode = (path: string): boolean => !NOT_CODE.includes(extensionOf(path));
