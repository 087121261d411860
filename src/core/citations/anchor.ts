/** A place in the code as it was when a memory cited it. */
export interface Anchor {
  /** Relative to the project root, with forward slashes. */
  path: string;
  start?: number;
  end?: number;
  symbol?: string;
}
