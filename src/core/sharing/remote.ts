export interface Reading {
  /** In the order that the remote took them. */
  lines: string[];
  /** Where the next reading starts. Absent while the log is empty. */
  cursor: string | undefined;
  /** The cursor was no longer in the log, so these are all its lines. */
  rewound: boolean;
}

export interface Precondition {
  /** The cursor of the latest reading. No link may have come since, so nothing is sealed under a retired key. */
  after: string | undefined;
  /** Nor may any other line have come since. */
  exclusive?: boolean;
}

/** One team's log of lines. It is trusted with nothing: it cannot read them, and every reader checks them. */
export interface Remote {
  read(cursor: string | undefined): Promise<Reading>;
  /** Adds all the lines or none. False means that the log has moved on: read, and try again. */
  append(lines: readonly string[], precondition: Precondition): Promise<boolean>;
  /** Deletes the lines with these hashes, where that is possible. */
  erase?(hashes: readonly string[]): Promise<void>;
  /** The fingerprints of the teams on a remote that serves just one project. */
  teams?(): Promise<string[]>;
  close?(): Promise<void>;
}
