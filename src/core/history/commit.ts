import { LIMITS } from '../limits.js';
import type { Details } from '../memory/memory.js';
import type { MemoryRecord } from '../memory/record.js';
import { redact } from '../redact/redact.js';

export interface Commit {
  sha: string;
  author: string;
  email: string;
  /** When it was first written. An amend or a rebase keeps it. */
  time: string;
  message: string;
  files: string[];
}

export type PullRequest = { number: number; title: string; body: string };

export interface Circumstances {
  branch?: string;
  task?: string;
  /** Full shas. */
  reverts?: string[];
  /** The shas of a branch's commits that this one is the squashed or rebased form of. */
  lands?: string[];
  pullRequest?: PullRequest;
}

export const PROBLEM_TRAILER = 'Problem-Statement';

/** Few enough characters to fit a memory in any script, with room for masks. */
const MESSAGE_CHARACTERS = LIMITS.textBytes / 8;
const TRAILER = /^([A-Za-z][\w-]{0,63}): +(\S[^]*)$/;
const CHERRY_PICK_LINE = /^\(cherry picked from commit \w+\)$/;
/** These say nothing about the change, so a model is spared them. They stay searchable in the details. */
const BOOKKEEPING = /^(?:[\w-]+-by|cc|change-id):/i;

export interface Message {
  subject: string;
  text: string;
  trailers: Record<string, string[]>;
}

export function parseMessage(message: string): Message {
  const whole = message.replaceAll('\r\n', '\n').trim();
  const subject = whole.split('\n', 1)[0]!.trim();
  const gap = whole.lastIndexOf('\n\n');
  const lines = gap < 0 ? [] : whole.slice(gap + 2).split(/\n(?![ \t])/);
  if (!lines.length || !lines.every((line) => TRAILER.test(line) || CHERRY_PICK_LINE.test(line)))
    return { subject, text: whole, trailers: {} };
  const trailers = new Map<string, string[]>();
  for (const line of lines) {
    const [, name, value] = TRAILER.exec(line) ?? [];
    if (!name) continue;
    if (!trailers.has(name)) trailers.set(name, []);
    trailers.get(name)!.push(value!.replace(/\n[ \t]+/g, ' ').trim());
  }
  const kept = lines.filter((line) => !BOOKKEEPING.test(line)).join('\n');
  return { subject, text: `${whole.slice(0, gap)}\n\n${kept}`.trim(), trailers: Object.fromEntries(trailers) };
}

/** The shas that a message says it reverts, which may be abbreviated. */
export const revertedBy = ({ message }: Commit): string[] =>
  message.includes('This reverts commit')
    ? [...message.matchAll(/^This reverts commit\s+([0-9a-f]{7,64})\b/gm)].map(([, sha]) => sha!)
    : [];

/** The commits that `git merge --squash` lists in its message. Their branch may live on. */
const squashedBy = ({ message }: Commit): string[] =>
  /^Squashed commit of the following:$/m.test(message)
    ? [...message.matchAll(/^commit ([0-9a-f]{40,64})$/gm)].map(([, sha]) => sha!)
    : [];

/** Redacts before cutting or splitting, since a secret or a private span may run across the cut. */
function safeMessage(message: string): string {
  if (message.length <= MESSAGE_CHARACTERS) return /<private/i.test(message) ? redact(message) : message;
  return `${redact(message.slice(0, LIMITS.textBytes)).slice(0, MESSAGE_CHARACTERS)}\n[cut: git has the rest]`;
}

/** The memory has to fit one line of an export. */
function filesThatFit(files: readonly string[]): string[] {
  let room = LIMITS.lineBytes / 4;
  const fits = (file: string): boolean => file.length <= LIMITS.nameLength && (room -= Buffer.byteLength(file)) >= 0;
  return files.filter(fits).slice(0, LIMITS.files);
}

export function commitRecord(
  commit: Commit,
  { branch, task, reverts = [], lands = [], pullRequest }: Circumstances = {},
): MemoryRecord {
  const { sha, author, email, time } = commit;
  const { subject, text, trailers } = parseMessage(safeMessage(commit.message));
  const details: Details = { sha, author, email };
  if (Object.keys(trailers).length) details.trailers = trailers;
  if (reverts.length) details.reverts = reverts;
  if (pullRequest) details.pullRequest = pullRequest;
  return {
    ...{ kind: 'commit', author: 'auto', ref: sha, commit: sha, time, branch, task, details },
    title: subject,
    text: text || '(no message)',
    files: filesThatFit(commit.files),
    replaces: [...reverts, ...lands, ...squashedBy(commit)].slice(0, LIMITS.replaces),
  };
}
