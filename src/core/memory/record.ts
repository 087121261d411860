import * as z from 'zod/mini';
import { anchorSchema, maskAnchor } from '../citations/anchor.js';
import { TacitError } from '../errors.js';
import { checkSize, LIMITS } from '../limits.js';
import { MASK, maskSecrets, redact } from '../redact/redact.js';
import { isoTime, validate } from '../validate.js';
import { derivedId, ID_PATTERN, idForRef, newId } from './ids.js';
import { type Author, AUTHORS, type Details, type Json, KINDS, type Memory, SCOPES, STATUSES } from './memory.js';
import { normalizeTag } from './tags.js';

const name = z.string().check(z.minLength(1), z.maxLength(LIMITS.nameLength));
const names = (most: number) => z.nullish(z.array(name).check(z.maxLength(most)));
export const memoryId = z.string().check(z.regex(ID_PATTERN, 'expected a full memory id'));
export const details = z.record(z.string(), z.unknown()) as z.ZodMiniType<Details, Details>;

/** A memory as it arrives from a tool, an importer or a teammate. Only `text` is required. */
const recordSchema = z.object({
  text: z.string(),
  id: z.nullish(z.union([name, z.number()])),
  ref: z.nullish(z.union([name, z.number()])),
  kind: z.nullish(z.enum(KINDS)),
  scope: z.nullish(z.enum(SCOPES)),
  status: z.nullish(z.enum(STATUSES)),
  title: z.nullish(z.string()),
  tags: names(LIMITS.tags),
  files: names(LIMITS.files),
  details: z.nullish(details),
  citations: z.nullish(z.array(z.union([name, anchorSchema])).check(z.maxLength(LIMITS.citations))),
  replaces: z.nullish(z.union([name, names(LIMITS.replaces)])),
  time: z.nullish(isoTime),
  author: z.nullish(z.enum(AUTHORS)),
  branch: z.nullish(name),
  commit: z.nullish(name),
  task: z.nullish(name),
  session: z.nullish(name),
  speaker: z.nullish(name),
});

export type MemoryRecord = z.input<typeof recordSchema>;

declare const prepared: unique symbol;

/** A memory that has been validated and redacted. The store accepts nothing else. */
export type Draft = Memory & {
  readonly [prepared]: true;
  /** Citations given as text, such as `src/auth.ts:10-24`, that are still to be anchored. */
  places: string[];
  /** Equal for the same text in the same scope. Records with a ref have none, since they are never merged. */
  digest: string | undefined;
  /** Whether the record brought an id or ref. Without one, the same text again is a confirmation. */
  identified: boolean;
  /** It came through an import, whoever it names as its author. Importing a text again is not saying it again. */
  imported: boolean;
};

const MAX_DETAILS_DEPTH = 20;

function redactJson(value: unknown, depth: number): Json {
  if (typeof value === 'string') return redact(value);
  if (typeof value === 'number' || typeof value === 'boolean') return value;
  if (typeof value !== 'object' || value === null) return null;
  if (depth > MAX_DETAILS_DEPTH)
    throw new TacitError('too_large', `details: nested over ${MAX_DETAILS_DEPTH} levels deep.`);
  if (Array.isArray(value)) return value.map((item) => redactJson(item, depth + 1));
  const fields = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(fields.map(([key, item]) => [maskSecrets(key), redactField(key, item, depth + 1)]));
}

/** A value can be a secret only because of its name, as in `{ "password": "…" }`. */
function redactField(key: string, value: unknown, depth: number): Json {
  if (typeof value !== 'string') return redactJson(value, depth);
  const [before, text] = [`${key}: "`, redact(value)];
  const masked = maskSecrets(`${before}${text}"`);
  return masked.startsWith(before) && masked.endsWith('"') ? masked.slice(before.length, -1) : text;
}

export function redactDetails(value: Details): Details {
  const redacted = redactJson(value, 0) as Details;
  checkSize('The details of a memory', JSON.stringify(redacted), LIMITS.textBytes);
  return redacted;
}

/** Line ends and the space around a text do not make it another text. */
export const tidy = (text: string): string => (text.includes('\r') ? text.replace(/(?<!\r)\r+\n/g, '\n') : text).trim();

function redactText(text: string, keepSpacing: boolean): string {
  checkSize('The text of a memory', text, LIMITS.textBytes);
  const redacted = keepSpacing ? redact(text) : tidy(redact(tidy(text)));
  // A mask can be longer than its secret, and what is stored has to pass here again to be restored or imported.
  checkSize('With its secrets masked, the text of a memory', redacted, LIMITS.textBytes);
  if (redacted || keepSpacing) return redacted;
  throw new TacitError(
    'invalid_input',
    text.trim() ? 'All of the text is marked <private>, so nothing was saved.' : 'The text is empty.',
  );
}

const maskName = (value: string | null | undefined): string | undefined => (value ? maskSecrets(value) : undefined);
const unique = (values: string[]): string[] => [...new Set(values)].filter(Boolean);

/** Such a ref stays as it is, though its hash may look like the rest of a secret. */
function isMaskedRef(ref: string): boolean {
  const at = ref.lastIndexOf('#');
  const stem = ref.slice(0, at);
  return stem.includes(MASK) && ID_PATTERN.test(ref.slice(at + 1)) && maskSecrets(stem) === stem;
}

/** A masked ref keeps a hash of the original, because records with different refs are never merged. */
function maskRef(ref: string): string {
  const masked = isMaskedRef(ref) ? ref : maskSecrets(ref);
  return masked === ref ? ref : `${masked}#${derivedId(ref)}`;
}

/** The first half of the write path: validate, then redact. */
export function prepareMemory(input: unknown, defaultAuthor: Author): Draft {
  const record = validate(recordSchema, input, 'record');
  const kind = record.kind ?? 'context';
  const scope = record.scope ?? 'repo';
  if (scope === 'session' && !record.session) {
    throw new TacitError('no_session', 'A session memory needs a conversation, and none is known.', {
      hint: 'Pass `session`, or use the repo scope.',
    });
  }
  const ownId = typeof record.id === 'string' && ID_PATTERN.test(record.id) ? record.id : undefined;
  // An id from another tool is that source's identifier, which is what a ref is.
  const sourceId = record.ref ?? (ownId ? undefined : record.id);
  const ref = sourceId == null ? undefined : maskRef(String(sourceId));
  const text = redactText(record.text, kind === 'file');
  const citations = record.citations ?? [];
  if (record.title) checkSize('The title of a memory', record.title, LIMITS.textBytes);
  // Its record has to fit one line of an export.
  checkSize('The list of files', record.files?.join('') ?? '', LIMITS.lineBytes / 4);
  const session = maskName(record.session);
  const draft: Omit<Draft, typeof prepared> = {
    id: ownId ?? (ref ? idForRef(ref, scope) : newId()),
    ref,
    kind,
    scope,
    status: record.status ?? 'active',
    text,
    title: (record.title && redact(record.title).trim()) || undefined,
    tags: unique((record.tags ?? []).map((tag) => normalizeTag(redact(tag)))),
    files: unique((record.files ?? []).map((file) => maskSecrets(file))),
    details: record.details ? redactDetails(record.details) : undefined,
    citations: citations.filter((citation) => typeof citation !== 'string').map(maskAnchor),
    places: citations.filter((citation) => typeof citation === 'string'),
    replaces: unique([record.replaces ?? []].flat().map(maskRef)),
    time: record.time ?? new Date().toISOString(),
    author: record.author ?? defaultAuthor,
    branch: maskName(record.branch),
    commit: maskName(record.commit),
    task: maskName(record.task),
    session,
    speaker: maskName(record.speaker),
    digest: ref ? undefined : derivedId(scope, scope === 'session' ? session! : '', text),
    identified: Boolean(ownId ?? ref),
    imported: defaultAuthor === 'import',
  };
  return draft as Draft;
}
