export const STANDING_TABLES = `
  -- Every file that a memory has cited, or that its code was found in.
  CREATE TABLE cited_files (
    path TEXT NOT NULL,
    seq INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    PRIMARY KEY (path, seq)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX cited_files_by_seq ON cited_files (seq);

  CREATE TRIGGER index_citations AFTER INSERT ON memories WHEN new.citations IS NOT NULL BEGIN
    INSERT OR IGNORE INTO cited_files SELECT value ->> 'path', new.seq FROM json_each(new.citations);
  END;
  CREATE TRIGGER index_confirmed_citations AFTER INSERT ON events WHEN new.type = 'confirm' BEGIN
    INSERT OR IGNORE INTO cited_files SELECT value ->> 'path', m.seq
    FROM json_each(new.data, '$.citations'), memories m WHERE m.id = new.memory AND json_each.type = 'object';
  END;

  -- The outcome of a costly check, which holds for as long as the stamp of what it looked at stays the same.
  CREATE TABLE checks (
    seq INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    subject TEXT NOT NULL,
    stamp TEXT NOT NULL,
    outcome TEXT NOT NULL,
    PRIMARY KEY (seq, subject)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE last_uses (seq INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE, time INTEGER NOT NULL) STRICT;

  -- A later memory seemed to contradict an earlier one when it was saved.
  CREATE TABLE contradictions (
    earlier INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    later INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    PRIMARY KEY (earlier, later)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX contradictions_by_later ON contradictions (later);
`;
