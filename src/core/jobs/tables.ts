export const JOB_TABLES = `
  -- "due" is when a pending job may start, when a running job's lease ends, or when a finished job finished.
  CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    state TEXT NOT NULL,
    due INTEGER NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    host TEXT,
    pid INTEGER,
    note TEXT
  ) STRICT;
  CREATE UNIQUE INDEX pending_jobs ON jobs (kind, subject) WHERE state = 'pending';
  CREATE INDEX jobs_by_state ON jobs (state, due);
`;
