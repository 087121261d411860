import * as z from 'zod/mini';
import { TacitError } from '../../core/errors.js';
import { eventsOf, isPinned } from '../../core/store/event-queries.js';
import { defineOperation } from '../operation.js';
import { inheritedPlaces } from '../standing/inherit.js';
import { pin } from './pin.js';
import { remember } from './remember.js';

/** A person's correction of captured text is a note, not another commit or turn. */
const CAPTURED_KINDS = ['commit', 'turn', 'task'];

export const correct = defineOperation({
  summary: 'Replace a memory with a new text that keeps its kind, scope, tags, files and pin',
  effect: 'write',
  input: z.strictObject({
    id: z.string(),
    text: z.string(),
    ...z.pick(remember.input, { kind: true, tags: true, citations: true }).shape,
  }),
  output: remember.output,
  async run(workspace, { id, text, kind, tags, citations }) {
    const { store, memory } = await workspace.find(id);
    if (memory.kind === 'file') {
      throw new TacitError(
        'invalid_input',
        `That is the memory file ${memory.title}, which a correction would not change.`,
        {
          hint: 'Edit it with `tacit files`.',
        },
      );
    }
    const saved = await remember.run(workspace, {
      text,
      kind: kind ?? (CAPTURED_KINDS.includes(memory.kind) ? 'context' : memory.kind),
      status: memory.status === 'record' ? 'record' : 'active',
      tags: tags ?? memory.tags,
      files: memory.files,
      session: memory.scope === 'session' ? memory.session : undefined,
      citations: citations ?? (await inheritedPlaces(workspace, { store, memory })),
      replaces: memory.id,
    });
    // A pin puts text into every conversation, which only a person may decide.
    if (workspace.caller.author === 'user' && isPinned(eventsOf(store, memory.id)))
      await pin.run(workspace, { id: saved.id, pinned: true });
    return saved;
  },
});
