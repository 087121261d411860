export const MEMORY_TABLES = `
  CREATE TABLE memories (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    ref TEXT,
    digest TEXT,
    kind TEXT NOT NULL,
    scope TEXT NOT NULL,
    status TEXT NOT NULL,
    author TEXT NOT NULL,
    time INTEGER NOT NULL,
    stored_at INTEGER NOT NULL,
    branch TEXT,
    commit_sha TEXT,
    task TEXT,
    session TEXT,
    speaker TEXT,
    title TEXT,
    text TEXT NOT NULL,
    tags TEXT,
    files TEXT,
    details TEXT,
    citations TEXT,
    replaces TEXT
  ) STRICT;
  CREATE UNIQUE INDEX memories_by_ref ON memories (ref) WHERE ref IS NOT NULL;
  CREATE INDEX memories_by_digest ON memories (digest) WHERE digest IS NOT NULL;
  CREATE INDEX memories_by_time ON memories (time);
  CREATE INDEX memories_by_kind ON memories (kind, time);
  CREATE INDEX memories_by_session ON memories (session) WHERE session IS NOT NULL;
  CREATE INDEX memories_by_task ON memories (task) WHERE task IS NOT NULL;
  CREATE INDEX session_memories ON memories (session) WHERE scope = 'session';
  CREATE INDEX files_by_path ON memories (title, time) WHERE kind = 'file';

  -- The target is an id or a ref, and may arrive later or never.
  CREATE TABLE replacements (
    target TEXT NOT NULL,
    seq INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    PRIMARY KEY (target, seq)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX replacements_by_seq ON replacements (seq);

  CREATE TABLE events (
    id TEXT NOT NULL UNIQUE,
    memory TEXT NOT NULL,
    type TEXT NOT NULL,
    time INTEGER NOT NULL,
    author TEXT NOT NULL,
    data TEXT
  ) STRICT;
  CREATE INDEX events_by_memory ON events (memory, time);
  CREATE INDEX events_by_type ON events (type, time);

  CREATE TABLE tombstones (id TEXT PRIMARY KEY, time INTEGER NOT NULL) STRICT, WITHOUT ROWID;

  -- A cleared memory and its events, as JSON.
  CREATE TABLE trash (id TEXT NOT NULL UNIQUE, cleared_at INTEGER NOT NULL, content TEXT NOT NULL) STRICT;

  CREATE TABLE session_use (session TEXT PRIMARY KEY, time INTEGER NOT NULL) STRICT, WITHOUT ROWID;

  CREATE TABLE state (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
`;
