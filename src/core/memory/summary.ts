import * as z from 'zod/mini';

const points = z.optional(z.array(z.string()));

export const summarySchema = z.strictObject({
  topic: z.string().check(z.minLength(1)),
  context: z.optional(z.string()),
  decisions: points,
  rationale: points,
  rejected: points,
  openQuestions: points,
  nextSteps: points,
  planId: z.optional(z.string()),
});

export type SummaryFields = z.output<typeof summarySchema>;

const SECTIONS = {
  decisions: 'Decisions',
  rationale: 'Rationale',
  rejected: 'Rejected',
  openQuestions: 'Open questions',
  nextSteps: 'Next steps',
} as const;

/** The text of a summary holds all of it, so that whatever shows a memory's text shows a summary whole. */
export function summaryText(summary: SummaryFields): string {
  const sections = Object.entries(SECTIONS).map(([field, heading]) => {
    const items = summary[field as keyof typeof SECTIONS] ?? [];
    return items.length ? [`${heading}:`, ...items.map((item) => `- ${item}`)].join('\n') : '';
  });
  return [summary.topic, summary.context, ...sections, summary.planId && `Plan: ${summary.planId}`]
    .filter(Boolean)
    .join('\n');
}
