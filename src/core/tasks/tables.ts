export const GIT_TABLES = `
  -- The clone that each commit was read from. Only that clone can tell that the commit has been rewritten.
  CREATE TABLE captured_commits (seq INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE, clone TEXT NOT NULL) STRICT;

  CREATE TABLE pruned_commits (sha TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

  -- Commits made during a task that is no longer active. They may be captured much later.
  CREATE TABLE task_commits (sha TEXT PRIMARY KEY, task TEXT NOT NULL) STRICT, WITHOUT ROWID;
`;
