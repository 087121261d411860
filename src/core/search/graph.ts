import type { Memory } from '../memory/memory.js';
import type { Store } from '../store/store.js';
import { numbersOf } from './blocks.js';
import { entitiesOf, type Entity, keyOf } from './entities.js';

/** The memories that share an entity, newest first, up to a limit. */
function linkedTo(store: Store, entity: Entity, limit: number): number[] {
  const [rows, key] =
    entity.type === 'conversation'
      ? ['memories WHERE session = ?', entity.name]
      : ['links WHERE node = ?', keyOf(entity)];
  return numbersOf(store, 'seq', `(SELECT seq FROM ${rows} ORDER BY seq DESC LIMIT ${limit})`, key);
}

export const distinctEntitiesOf = (memory: Memory): Entity[] =>
  [
    ...new Map(
      entitiesOf(memory)
        .toReversed()
        .map((entity) => [keyOf(entity), entity]),
    ).values(),
  ].reverse();

interface Neighbour {
  store: Store;
  seq: number;
  /** 1 for an entity that only the two memories share, less for a busier one, and summed over all that they share. */
  strength: number;
  /** The rarest first. */
  through: Entity[];
}

/** The memories one step from some entities, strongest first. An entity with `crowd` memories or more adds little. */
export function neighboursOf(stores: readonly Store[], entities: readonly Entity[], crowd: number): Neighbour[] {
  const found = stores.map(() => new Map<number, Neighbour>());
  const lists = entities.map((entity) => {
    const seqs = stores.map((store) => linkedTo(store, entity, crowd));
    return { entity, seqs, count: seqs.reduce((count, list) => count + list.length, 0) };
  });
  for (const { entity, seqs, count } of lists.sort((a, b) => a.count - b.count)) {
    // Being saved in one sitting says less than being about one thing.
    const worth = entity.type === 'conversation' || entity.type === 'task' ? 0.25 : 1;
    const strength = worth / (count >= crowd ? crowd : Math.max(1, count - 1));
    for (const [at, store] of stores.entries()) {
      for (const seq of seqs[at]!) {
        const known = found[at]!.get(seq);
        if (!known) found[at]!.set(seq, { store, seq, strength, through: [entity] });
        else known.strength += strength;
        known?.through.push(entity);
      }
    }
  }
  return found.flatMap((neighbours) => [...neighbours.values()]).sort((a, b) => b.strength - a.strength);
}

const fileAt = (node: string): Entity => ({ type: 'file', name: node.slice('file:'.length) });

/** The known files at a path, inside it as a folder, or else ending in it. */
export function filesLike(stores: readonly Store[], path: string, limit: number): Entity[] {
  const nodesWhere = (condition: string): string[] =>
    stores.flatMap((store) =>
      store.column<string>(`SELECT DISTINCT node FROM links WHERE ${condition} LIMIT @limit`, { path, limit }),
    );
  // '0' follows '/' in byte order, and ';' follows ':'.
  if (path === '') return nodesWhere(`node BETWEEN 'file:' AND 'file;'`).map(fileAt);
  const inside = nodesWhere(
    `node = 'file:' || @path OR node BETWEEN 'file:' || @path || '/' AND 'file:' || @path || '0'`,
  );
  const nodes =
    inside.length > 0
      ? inside
      : nodesWhere(`node BETWEEN 'file:' AND 'file;' AND substr(node, -length(@path) - 1) = '/' || @path`);
  return nodes.map(fileAt);
}
