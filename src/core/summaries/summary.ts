import { parse, type ParseError } from 'jsonc-parser';
import * as z from 'zod/mini';
import { TacitError } from '../errors.js';
import { summaryText } from '../memory/summary.js';

const MAX_ITEMS = 12;
const MAX_ITEM_LENGTH = 500;
const MAX_CONTEXT_LENGTH = 1500;
const MAX_NAME_LENGTH = 100;

const PROGRESS = ['open', 'settled', 'abandoned'] as const;
const lines = z.array(z.string());
const relation = z.object({ from: z.string(), relation: z.string(), to: z.string() });

const summarySchema = z.object({
  topic: z.string(),
  context: z.string(),
  decisions: lines,
  rationale: lines,
  rejected: lines,
  openQuestions: lines,
  nextSteps: lines,
  status: z.enum(PROGRESS),
  entities: lines,
  relations: z.array(relation),
});

export type Summary = z.infer<typeof summarySchema>;

type Fields = Record<string, unknown>;

export const summaryJsonSchema = (): object => z.toJSONSchema(summarySchema, { target: 'draft-7' });

/** Reads a model's reply, which may have reasoning, prose or a code fence around the JSON and may leave out lists. */
export function parseSummary(reply: string): Summary {
  const answer = reply.replace(/^[^{]*<think>[^]*?<\/think>/, '');
  const json = answer.slice(answer.indexOf('{'));
  const whole = wholeObject(json);
  const fields = whole ?? cutObject(json);
  const summary = typeof fields?.topic === 'string' && summaryOf(fields);
  // Only a whole reply can say that nothing is worth keeping.
  if (summary && (whole || !isEmpty(summary))) return summary;
  throw new TacitError('unavailable', 'The summarizer did not answer with a summary in JSON.', {
    hint: 'A larger model may be needed: see the setting `summarizerModel`.',
  });
}

function summaryOf(fields: Fields): Summary {
  return {
    topic: lineOf(fields.topic, MAX_NAME_LENGTH),
    context: lineOf(fields.context, MAX_CONTEXT_LENGTH),
    decisions: linesOf(fields.decisions),
    rationale: linesOf(fields.rationale),
    rejected: linesOf(fields.rejected),
    openQuestions: linesOf(fields.openQuestions),
    nextSteps: linesOf(fields.nextSteps),
    status: PROGRESS.find((status) => status === lineOf(fields.status).toLowerCase()) ?? 'open',
    entities: linesOf(fields.entities, MAX_NAME_LENGTH),
    relations: relationsOf(fields.relations),
  };
}

function wholeObject(json: string): Fields | undefined {
  try {
    return JSON.parse(json.slice(0, json.lastIndexOf('}') + 1)) as Fields;
  } catch {
    return undefined;
  }
}

/** A small model may repeat itself until it is cut off, and would do so again. What it had finished is kept. */
function cutObject(json: string): Fields | undefined {
  const finished = json.replace(/"(?:[^"\\]|\\[^]?)*("?)/g, (text, closed: string) => (closed ? text : '')).trimEnd();
  const errors: ParseError[] = [];
  try {
    const fields = parse(finished, errors) as Fields | undefined;
    return errors.every(({ offset }) => offset >= finished.length) ? fields : undefined;
  } catch {
    // Brackets without end overflow the parser's stack.
    return undefined;
  }
}

/** Models sometimes give an item as an object, such as an option and its reason. */
function lineOf(value: unknown, limit = MAX_ITEM_LENGTH): string {
  const parts: unknown[] = typeof value === 'object' && value ? Object.values(value) : [value];
  const text = parts.filter((part) => typeof part === 'string').join(': ');
  const characters = [...text.replace(/\s+/g, ' ').trim()];
  return characters.length > limit ? `${characters.slice(0, limit - 1).join('')}…` : characters.join('');
}

const linesOf = (value: unknown, limit?: number): string[] =>
  [...new Set([value].flat().map((item) => lineOf(item, limit)))].filter(Boolean).slice(0, MAX_ITEMS);

function relationsOf(value: unknown): Summary['relations'] {
  const name = (text: string): string => lineOf(text, MAX_NAME_LENGTH);
  return [value]
    .flat()
    .flatMap((item) => relation.safeParse(item).data ?? [])
    .map((item) => ({ from: name(item.from), relation: name(item.relation), to: name(item.to) }))
    .filter((item) => item.from && item.to)
    .slice(0, MAX_ITEMS);
}

/** A model that finds nothing worth keeping still names a topic. */
export const isEmpty = ({ topic, ...rest }: Summary): boolean => !summaryText({ topic: '', ...rest });
