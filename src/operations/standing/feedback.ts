import * as z from 'zod/mini';
import { TacitError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { shortId } from '../../core/memory/ids.js';
import type { Details } from '../../core/memory/memory.js';
import { addEvent, newEvent } from '../../core/store/events.js';
import type { Held } from '../../core/store/memories.js';
import { correct } from '../memory/correct.js';
import { defineOperation } from '../operation.js';
import { correctionForTeam, resultSchema } from '../results.js';
import type { Workspace } from '../workspace/workspace.js';
import { resultOf, resultsOf } from './assess.js';
import { anchorMentions, anchorPlaces, withOrigin } from './cite.js';
import { anchorAnew } from './inherit.js';

async function confirm(workspace: Workspace, held: Held, places: string[] | undefined): Promise<void> {
  const { store, memory } = held;
  const { citations, replacedBy } = await resultOf(workspace, held);
  if (replacedBy.length > 0) {
    throw new TacitError(
      'conflict',
      `${shortId(memory.id)} was replaced by ${replacedBy.map(shortId).join(' and ')}.`,
      {
        hint: 'If the earlier text holds after all, give it as a correction of the later memory.',
      },
    );
  }
  let anchors = places && (await anchorPlaces(workspace, places));
  if (!anchors && citations.some(({ state, movedFrom }) => state !== 'valid' || movedFrom)) {
    anchors = await anchorAnew(workspace, citations);
    if (anchors.length === 0) anchors = await anchorMentions(workspace, memory);
  }
  const data = {
    ...(await workspace.checkout()),
    followsCode: anchors && !places,
    citations: anchors && (await withOrigin(workspace, memory.scope, anchors)),
  };
  addEvent(store, newEvent(memory.id, 'confirm', workspace.caller.author, data as Details));
}

export const feedback = defineOperation({
  summary: 'Confirm a memory, which re-anchors its citations, or report it as outdated, with an optional correction',
  effect: 'write',
  input: z.strictObject({
    id: z.string(),
    verdict: z.enum(['confirm', 'outdated']),
    /** The text that replaces an outdated memory. */
    correction: z.optional(z.string()),
    /** What the confirmed memory or the correction cites from now on. By default, the same code as before. */
    citations: z.optional(z.array(z.string()).check(z.maxLength(LIMITS.citations))),
  }),
  output: () => z.object({ result: resultSchema(), correction: z.optional(resultSchema()), team: correctionForTeam() }),
  async run(workspace, input) {
    const { id, verdict } = input;
    // Models fill in optional arguments with empty values.
    const text = input.correction?.trim() ? input.correction : undefined;
    const places = input.citations?.length ? input.citations : undefined;
    if (verdict === 'confirm' && text) {
      throw new TacitError('invalid_input', 'A confirmed memory takes no correction.', {
        hint: 'Use `outdated` to correct it.',
      });
    }
    if (verdict === 'outdated' && places && !text) {
      throw new TacitError('invalid_input', 'The citations need a correction to belong to.', {
        hint: 'Give its text too.',
      });
    }
    const held = await workspace.find(id);
    if (verdict === 'confirm') await confirm(workspace, held, places);
    const saved = text ? await correct.run(workspace, { id: held.memory.id, text, citations: places }) : undefined;
    // A correction says it all, and one made on a branch must leave the memory standing elsewhere.
    if (verdict === 'outdated' && !saved)
      addEvent(held.store, newEvent(held.memory.id, 'outdated', workspace.caller.author));
    const [result, correction] = await resultsOf(workspace, [held, ...(saved ? [await workspace.find(saved.id)] : [])]);
    return { result: result!, correction, team: saved?.team };
  },
});

export const retire = defineOperation({
  summary: 'Take a memory out of use without erasing it. A person who confirms it brings it back',
  effect: 'manage',
  input: z.strictObject({ id: z.string() }),
  output: resultSchema,
  async run(workspace, { id }) {
    const held = await workspace.find(id);
    addEvent(held.store, newEvent(held.memory.id, 'retire', workspace.caller.author));
    return resultOf(workspace, held);
  },
});
