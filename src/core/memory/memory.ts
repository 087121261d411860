import type { Anchor } from '../citations/anchor.js';

export const KINDS = [
  'decision',
  'pattern',
  'context',
  'bug',
  'preference',
  'summary',
  'task',
  'commit',
  'turn',
  'file',
] as const;
export const SCOPES = ['repo', 'user', 'session'] as const;
export const STATUSES = ['active', 'record', 'superseded'] as const;
/** `user` is a person at a terminal or in an editor; `auto` is capture and distillation. */
export const AUTHORS = ['user', 'agent', 'auto', 'import', 'teammate'] as const;

export type Kind = (typeof KINDS)[number];
export type Scope = (typeof SCOPES)[number];
export type Status = (typeof STATUSES)[number];
export type Author = (typeof AUTHORS)[number];

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

/** Structured, searchable extras, such as a summary's decisions or a commit's author. */
export type Details = Record<string, Json>;

/** A stored memory. It never changes: a correction is a new memory that `replaces` it. */
export interface Memory {
  id: string;
  /** The source's own identifier, such as a commit sha. */
  ref?: string;
  kind: Kind;
  scope: Scope;
  status: Status;
  text: string;
  title?: string;
  tags: string[];
  files: string[];
  details?: Details;
  citations: Anchor[];
  /** Ids or refs of the memories that this one corrects. */
  replaces: string[];
  /** When it was said or done, as an ISO time in UTC. */
  time: string;
  author: Author;
  branch?: string;
  /** The commit that was checked out when it was saved. */
  commit?: string;
  /** The id of the task that was active. */
  task?: string;
  /** The conversation that it came from. */
  session?: string;
  speaker?: string;
}

/** A memory as one store holds it. */
export interface StoredMemory extends Memory {
  /** The row number that this store's indexes use. It grows with each save and is never reused. */
  seq: number;
  /** When it entered this store, in milliseconds since the epoch. */
  storedAt: number;
}

/** A small immutable record about a memory, such as a vote, a pin or a task change. It travels with the memory. */
export interface MemoryEvent {
  id: string;
  memory: string;
  type: string;
  time: string;
  author: Author;
  data?: Details;
}

/** All that is left of a forgotten memory. It stops the memory from coming back through an import or a capture. */
export interface Tombstone {
  id: string;
  time: string;
}
