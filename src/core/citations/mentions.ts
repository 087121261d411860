/** What a text names that may be a place in the code. Finding these is cheap, and most texts have none. */
export interface Mentions {
  /** Paths, with any `:10-24` or `#symbol` that follows them. */
  files: string[];
  symbols: string[];
}

/** Finds the files that a mention may mean, without those that the project ignores. */
export interface NameIndex {
  /** The files whose paths end with one of these. */
  filesCalled(endings: readonly string[]): Promise<string[]>;
  /** At least the source files that hold one of these words, unless that takes too long to learn. */
  filesWithWords(words: readonly string[]): Promise<string[]>;
}

export const lastWord = (symbol: string): string => symbol.slice(symbol.lastIndexOf('.') + 1);

const MAX_SCANNED = 20_000;
const MAX_EACH = 12;

const FILE =
  /^(?:\.?[\w@()[\]+$-][\w@()[\]+$.-]*\/)*(?:[\w@[\]+$.-]*\.[a-z]\w{0,11}|Makefile|Dockerfile)(?::\d+(?:-\d+)?|#[\w.$-]+)?$/i;
const SYMBOL = /^[A-Za-z_$][\w$]*(?:(?:\.|::)[A-Za-z_$][\w$]*)*$/;
/** An inner capital or underscore, which ordinary words lack. */
const CODE_LIKE = /[a-z\d][A-Z]|[A-Za-z\d]_[A-Za-z\d]|^[A-Z]\w+(?:\.|::)[a-z_]\w{2}/;
/** Products whose names look like code. In backticks or with parentheses they are looked up all the same. */
const PRODUCTS = new Set(
  `GitHub GitLab JavaScript TypeScript PostgreSQL MySQL NoSQL MongoDB MariaDB DynamoDB GraphQL gRPC OpenAPI OpenAI OpenSSL
  OpenSSH PowerShell FastAPI PyPI NumPy PyTorch jQuery WebSocket WebSockets WebAssembly macOS iOS iPhone iPad FreeBSD
  OpenBSD NetBSD MinGW x86_64 IPv4 IPv6 KiB MiB GiB DevOps SaaS PayPal YouTube LinkedIn WordPress IntelliJ`.split(
    /\s+/,
  ),
);

export function mentionsIn(text: string): Mentions {
  const files = new Set<string>();
  const symbols = new Set<string>();
  for (const chunk of text.slice(0, MAX_SCANNED).split(/[\s,;]+/)) {
    if (chunk.length > 300 || chunk.includes('://')) continue;
    const unquoted = chunk.replace(/^[`"'(*<]+|(?:'s)?[`"')*>.:!?]*$/g, '');
    const bare = unquoted.replaceAll('\\', '/').replace(/^\.\//, '');
    const name = bare.replace(/\(.*/, '');
    if (FILE.test(bare) && !/^(?:e\.g|i\.e)$/i.test(bare)) files.add(bare);
    const marked = chunk.includes(`\`${name}\``) || chunk.includes(`${name}(`);
    const isSymbol = SYMBOL.test(name) && (marked || (CODE_LIKE.test(name) && !PRODUCTS.has(name)));
    if (isSymbol && name.length > 2 && !chunk.includes(`${name}(s)`)) symbols.add(name.replaceAll('::', '.'));
  }
  return { files: [...files].slice(0, MAX_EACH), symbols: [...symbols].slice(0, MAX_EACH) };
}
