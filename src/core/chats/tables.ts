export const CHAT_TABLES = `
  -- How far each transcript has been read, and whether that was in the middle of an ignored exchange.
  CREATE TABLE transcripts (
    session TEXT PRIMARY KEY,
    offset INTEGER NOT NULL,
    ignoring INTEGER NOT NULL
  ) STRICT, WITHOUT ROWID;

  -- What was distilled from each turn; the digest is that of the memory. One that waits for a person is no memory
  -- yet, so nothing recalls or exports it.
  CREATE TABLE distillates (
    turn INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    digest TEXT NOT NULL,
    kind TEXT NOT NULL,
    scope TEXT NOT NULL,
    text TEXT NOT NULL,
    waiting INTEGER NOT NULL,
    PRIMARY KEY (turn, digest)
  ) STRICT;

  -- What hooks gave to models, as lists of ids and never as text, which forgetting would have to reach.
  -- "held" is all that the model has seen through this row; compaction empties it.
  CREATE TABLE injections (
    session TEXT NOT NULL,
    client TEXT NOT NULL,
    event TEXT NOT NULL,
    time INTEGER NOT NULL,
    tokens INTEGER NOT NULL,
    shown TEXT NOT NULL,
    held TEXT NOT NULL
  ) STRICT;
  CREATE INDEX injections_by_session ON injections (session);
`;
