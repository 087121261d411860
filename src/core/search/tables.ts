export const SEARCH_TABLES = `
  -- Terms are split and stemmed before they get here, so the tokenizer only cuts at spaces.
  CREATE VIRTUAL TABLE keywords USING fts5 (title, text, about, tokenize = ascii, content = '', contentless_delete = 1);

  -- What a memory is about, such as 'file:src/auth.ts' or 'tag:auth'.
  CREATE TABLE links (node TEXT NOT NULL, seq INTEGER NOT NULL, PRIMARY KEY (node, seq)) STRICT, WITHOUT ROWID;
`;
