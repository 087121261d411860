export const SEARCH_TABLES = `
  -- Lists of memories by term: see postings.ts. Terms are split and stemmed beforehand, so the tokenizer only cuts at spaces.
  CREATE VIRTUAL TABLE keywords USING fts5 (terms, tokenize = ascii, content = '', detail = none, columnsize = 0);
  INSERT INTO keywords (keywords, rank) VALUES ('secure-delete', 1);

  -- The graph: what each memory is about, such as 'file:src/auth.ts', 'tag:auth' or 'name:redis'.
  CREATE TABLE links (node TEXT NOT NULL, seq INTEGER NOT NULL, PRIMARY KEY (node, seq)) STRICT, WITHOUT ROWID;

  -- What a search reads in full is packed into blocks: see blocks.ts.
  CREATE TABLE catalog (revision INTEGER PRIMARY KEY AUTOINCREMENT, block INTEGER NOT NULL UNIQUE, data BLOB NOT NULL) STRICT;
  CREATE TABLE sketches (revision INTEGER PRIMARY KEY AUTOINCREMENT, block INTEGER NOT NULL UNIQUE, data BLOB NOT NULL) STRICT;

  -- One byte a dimension, for each passage of a memory.
  CREATE TABLE vectors (seq INTEGER PRIMARY KEY, data BLOB NOT NULL) STRICT;
`;
