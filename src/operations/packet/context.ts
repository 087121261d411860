import * as z from 'zod/mini';
import { checkSize, LIMITS } from '../../core/limits.js';
import { wrapForModel } from '../../core/render/for-model.js';
import { isoTime, wholeNumber } from '../../core/validate.js';
import { relevantTo } from '../chats/relevant.js';
import { defineOperation } from '../operation.js';
import { resultSchema } from '../results.js';
import { buildPacket, outlineSchema } from './packet.js';

/** Below this the wrapping and the count of what was left out would not fit. */
const LEAST_PACKET_TOKENS = 60;

export const context = defineOperation({
  summary: 'Give what a prompt hook would inject for a query or, without one, the packet that starts a conversation',
  effect: 'read',
  input: z.strictObject({
    query: z.optional(z.string()),
    /** In tokens. */
    budget: z.optional(wholeNumber(0, 1_000_000)),
    now: z.optional(isoTime),
    /** The whole packet, with what is relevant to the query as one of its sections. */
    packet: z.optional(z.boolean()),
  }),
  output: () => z.object({ text: z.string(), results: z.array(resultSchema()), ...z.partial(outlineSchema()).shape }),
  async run(workspace, { query, budget, packet, ...input }) {
    checkSize('The query', query ?? '', LIMITS.queryBytes);
    const now = input.now ? Date.parse(input.now) : undefined;
    if (query !== undefined && !packet) {
      const { text, results } = await relevantTo(workspace, { query, budget, now });
      return { text: results.length ? text : '', results };
    }
    if (budget !== undefined && budget < LEAST_PACKET_TOKENS) return { text: '', results: [] };
    const { body, ...rest } = await buildPacket(workspace, { query, budget, now });
    return { text: body && wrapForModel(body), ...rest };
  },
});
