// These hold ids and hashes, never a memory's text, and must outlive a forgotten memory so that it can be retracted.
export const SHARING_TABLES = `
  -- The verified membership chain.
  CREATE TABLE team_links (position INTEGER PRIMARY KEY, line TEXT NOT NULL) STRICT;

  -- "id" is the team's name for a memory and "local" is this store's. Rows after "since" were saved while it was shared.
  -- "state" is live, retracting (this member's doing) or retracted (another's).
  CREATE TABLE shared (
    id TEXT PRIMARY KEY,
    local TEXT NOT NULL UNIQUE,
    author TEXT NOT NULL,
    since INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'live'
  ) STRICT, WITHOUT ROWID;

  -- Every record that was sent or accepted. "subject" is the team's id of its memory, "event" the id of its event here.
  CREATE TABLE team_records (
    hash TEXT PRIMARY KEY,
    type TEXT NOT NULL,
    subject TEXT NOT NULL,
    event TEXT,
    author TEXT NOT NULL,
    position INTEGER NOT NULL,
    erased INTEGER NOT NULL DEFAULT 0
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX team_records_by_subject ON team_records (subject, type);
  CREATE INDEX team_records_by_event ON team_records (event) WHERE event IS NOT NULL;

  CREATE TABLE quarantine (hash TEXT PRIMARY KEY, reason TEXT NOT NULL) STRICT, WITHOUT ROWID;

  CREATE TABLE share_proposals (
    seq INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
    dismissed INTEGER NOT NULL
  ) STRICT;
`;
