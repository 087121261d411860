/** Something of ours in a client's settings. */
export type Entry =
  /** A property. It goes within `preferred` where the file has that object. */
  | { kind: 'server'; within: string[]; preferred?: string[]; value: object }
  /** An item of a list, which holds `command` at some depth. */
  | { kind: 'hook'; within: string[]; value: object; command: string }
  /** An item of a list of strings. */
  | { kind: 'rule'; within: string[]; value: string };

export const SERVER_NAME = 'tacit';

/** `outdated` runs another launcher. `theirs` is a server named like ours, which the user set up. */
export type EntryState = 'absent' | 'current' | 'outdated' | 'theirs';

/** The text of a settings file, and the paths in it that we added, so that removal takes no more than that. */
export interface Draft {
  text: string;
  added: string[];
}

/** Edits leave every other byte of a file as it is. They throw when they cannot read it. */
export interface ConfigFormat {
  stateOf(text: string, entry: Entry): EntryState;
  add(draft: Draft, entry: Entry): Draft;
  remove(draft: Draft, entry: Entry): Draft;
}
