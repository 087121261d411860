// What of a memory or a vote crosses between teammates. Both the sender and the reader keep only what is listed here.
import * as z from 'zod/mini';
import { anchorSchema } from '../citations/anchor.js';
import { derivedId } from '../memory/ids.js';
import type { Details, Memory, MemoryEvent } from '../memory/memory.js';
import { memoryId, type MemoryRecord } from '../memory/record.js';
import { summarySchema } from '../memory/summary.js';
import { isoTime, validate } from '../validate.js';

const memorySchema = z.object({
  kind: z.enum(['decision', 'pattern', 'context', 'bug', 'preference', 'summary']),
  status: z.enum(['active', 'record', 'superseded']),
  text: z.string(),
  title: z.optional(z.string()),
  tags: z.array(z.string()),
  files: z.array(z.string()),
  details: z.optional(z.object(summarySchema.shape)),
  citations: z.array(anchorSchema),
  replaces: z.array(memoryId),
  time: isoTime,
  // These reach git's command line.
  branch: z.catch(z.optional(z.string().check(z.regex(/^[^-\s][^\s]*$/))), undefined),
  commit: z.catch(z.optional(z.string().check(z.regex(/^[\da-f]{40,64}$/))), undefined),
});

export const VOTES = ['confirm', 'outdated'] as const;

const voteSchema = z.object({ id: memoryId, type: z.enum(VOTES), time: isoTime, person: z.boolean() });

/** A time in the future would stay the newest for ever. */
const notAfterNow = (time: string): string => new Date(Math.min(Date.parse(time), Date.now())).toISOString();

export function memoryForTeam(memory: Memory, replaces: string[]): Details {
  const { kind, status, text, title, tags, files, citations, time, branch, commit } = memory;
  const details = kind === 'summary' ? memorySchema.shape.details.safeParse(memory.details).data : undefined;
  const said = { kind: kind === 'commit' ? 'context' : kind, status, text, title, tags, files, details };
  return { ...said, citations, replaces, time, branch, commit } as Details;
}

export function memoryFromTeam(fields: Details, speaker: string): MemoryRecord & { replaces: string[] } {
  const memory = validate(memorySchema, fields);
  const citations = memory.citations.map(({ project, ...anchor }) => anchor);
  return { ...memory, citations, time: notAfterNow(memory.time), scope: 'repo', author: 'teammate', speaker } as const;
}

/** A vote's own data may name private branches and quote code, so it stays behind. */
export const voteForTeam = ({ id, type, time, author }: MemoryEvent): Details => ({
  id,
  type,
  time,
  person: author === 'user',
});

/** Another's vote gets an id that derives from its author, so that nobody can take the id of somebody else's. */
export function voteFromTeam(fields: Details, memory: string, from: { key?: string; name: string }): MemoryEvent {
  const { id, type, time, person } = validate(voteSchema, fields);
  return {
    id: from.key ? derivedId('vote', from.key, id) : id,
    memory,
    type,
    time: notAfterNow(time),
    author: person ? 'teammate' : 'agent',
    data: { by: from.name },
  };
}
