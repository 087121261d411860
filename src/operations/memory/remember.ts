import * as z from 'zod/mini';
import { TacitError } from '../../core/errors.js';
import { KINDS, SCOPES, STATUSES } from '../../core/memory/memory.js';
import { type MemoryRecord, tidy } from '../../core/memory/record.js';
import { summarySchema, summaryText } from '../../core/memory/summary.js';
import { isoTime } from '../../core/validate.js';
import { currentOrigin } from '../git/origin.js';
import { defineOperation } from '../operation.js';
import { correctionForTeam, resultSchema } from '../results.js';
import { similarTo } from '../standing/similar.js';
import { draftMemory, storeDrafts } from './write.js';

const texts = z.optional(z.array(z.string()));

const input = z.strictObject({
  text: z.optional(z.string()),
  summary: z.optional(summarySchema),
  /** A file needs a path and versions, which the file commands keep. */
  kind: z.optional(z.enum(KINDS.filter((kind) => kind !== 'file'))),
  scope: z.optional(z.enum(SCOPES)),
  status: z.optional(z.enum(STATUSES)),
  title: z.optional(z.string()),
  tags: texts,
  files: texts,
  citations: texts,
  replaces: z.optional(z.union([z.string(), z.array(z.string())])),
  ref: z.optional(z.string()),
  time: z.optional(isoTime),
  session: z.optional(z.string()),
  speaker: z.optional(z.string()),
});

function content({ text, summary }: z.output<typeof input>): MemoryRecord {
  if (summary) {
    const details = { ...summary, context: [summary.context, text].filter(Boolean).join('\n') };
    return { kind: 'summary', title: summary.topic, text: summaryText(details), details };
  }
  if (text !== undefined) return { text };
  throw new TacitError('invalid_input', 'There is nothing to remember.', { hint: 'Give `text` or `summary`.' });
}

export const remember = defineOperation({
  summary: 'Save a fact or a structured summary',
  effect: 'write',
  input,
  output: () =>
    z.object({
      id: z.string(),
      outcome: z.enum(['saved', 'confirmed', 'known']),
      /** Whether a secret was masked or a private span dropped. */
      redacted: z.boolean(),
      similar: z.array(resultSchema()),
      team: correctionForTeam(),
    }),
  async run(workspace, given) {
    const replaced = await Promise.all(
      [given.replaces ?? []].flat().map(async (name) => (await workspace.find(name)).memory),
    );
    const stated = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
    const { text, ...described } = content(given);
    const record = {
      ...(await currentOrigin(workspace)),
      scope: replaced[0]?.scope,
      ...described,
      ...stated,
      text,
      replaces: replaced.map(({ id }) => id),
    };
    const draft = await draftMemory(workspace, record, { citeMentions: true });
    const { id, outcome } = (await storeDrafts(workspace, [draft]))[0]!;
    if (outcome === 'forgotten')
      throw new TacitError('conflict', 'The memory with this ref was forgotten.', { hint: 'Save it without the ref.' });
    const corrects = outcome === 'saved' && replaced.length > 0;
    const team = corrects ? await (await import('../team/corrections.js')).offerCorrection(workspace, id) : undefined;
    const similar = outcome === 'saved' ? await similarTo(workspace, await workspace.find(id)) : [];
    return { id, outcome, redacted: draft.text !== tidy(text), similar, team };
  },
});
