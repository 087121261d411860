import * as z from 'zod/mini';
import { preview } from '../../core/render/text.js';
import { ENTITY_TYPES, type Entity, keyOf } from '../../core/search/entities.js';
import { type Held, selectHeld } from '../../core/store/memories.js';
import type { Store } from '../../core/store/store.js';
import { lazySchema } from '../../core/validate.js';

/** A memory next to the centre of a neighbourhood. */
export interface Relative extends Held {
  through: Entity[];
  /** It is the centre's replacement, or what the centre replaced. */
  replaces?: 'later' | 'earlier';
}

export const graphSchema = lazySchema(() =>
  z.object({
    /** A memory's node has the memory's id. If a memory was asked about, it is the first. */
    nodes: z.array(z.object({ id: z.string(), type: z.enum(['memory', ...ENTITY_TYPES]), label: z.string() })),
    /** From a memory to something that it is about, or to a memory that it replaces. */
    edges: z.array(z.object({ from: z.string(), to: z.string(), type: z.enum(['about', 'replaces']) })),
  }),
);

type Graph = z.output<ReturnType<typeof graphSchema>>;

function labelOf(stores: readonly Store[], { type, name }: Entity): string {
  if (type === 'conversation') return `conversation ${name.slice(0, 8)}`;
  const [task] = type === 'task' ? selectHeld(stores, 'WHERE m.id = ?', name) : [];
  return task ? preview(task.memory.title ?? task.memory.text) : name;
}

export function drawGraph(stores: readonly Store[], centre: Held | undefined, relatives: readonly Relative[]): Graph {
  const entities = new Map(relatives.flatMap(({ through }) => through).map((entity) => [keyOf(entity), entity]));
  const memories = [...(centre ? [centre] : []), ...relatives].map(({ memory }) => memory);
  const edges: Graph['edges'] = [];
  if (centre) for (const to of entities.keys()) edges.push({ from: centre.memory.id, to, type: 'about' });
  for (const { memory, through, replaces } of relatives) {
    for (const entity of through) edges.push({ from: memory.id, to: keyOf(entity), type: 'about' });
    if (replaces === 'later') edges.push({ from: memory.id, to: centre!.memory.id, type: 'replaces' });
    if (replaces === 'earlier') edges.push({ from: centre!.memory.id, to: memory.id, type: 'replaces' });
  }
  const nodes = [
    ...memories.map(({ id, title, text }) => ({ id, type: 'memory' as const, label: preview(title ?? text) })),
    ...[...entities].map(([id, entity]) => ({ id, type: entity.type, label: labelOf(stores, entity) })),
  ];
  return { nodes, edges };
}
