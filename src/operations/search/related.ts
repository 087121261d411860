import * as z from 'zod/mini';
import { codeOf } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { normalizeTag } from '../../core/memory/tags.js';
import { ENTITY_TYPES, type Entity, keyOf } from '../../core/search/entities.js';
import { distinctEntitiesOf, filesLike, neighboursOf } from '../../core/search/graph.js';
import { isNote } from '../../core/search/hit.js';
import { findMemory, type Held, memoriesAt, newestFirst, replacementsOf } from '../../core/store/memories.js';
import type { Store } from '../../core/store/store.js';
import { wholeNumber } from '../../core/validate.js';
import { catchUp } from '../git/catch-up.js';
import { defineOperation } from '../operation.js';
import { resultSchema } from '../results.js';
import { resultsOf } from '../standing/assess.js';
import { projectPath } from '../workspace/paths.js';
import type { Workspace } from '../workspace/workspace.js';
import { drawGraph, graphSchema, type Relative } from './graph-drawing.js';

const USUAL_LIMIT = 10;
const CROWD = 500;
const MOST_ENTITIES = 40;

/** A target may be a path from here or from the root, a folder, a file's bare name, a symbol, a name, a tag or a node's id. */
function entitiesNamed(workspace: Workspace, stores: readonly Store[], target: string): Entity[] {
  const [, type, name] = /^(file|name|task|conversation):(.+)$/.exec(target) ?? [];
  if (name) return [{ type: type as Entity['type'], name }];
  const [, path = target, symbol] = /^(.+?)(?:#(\D.*)|:\d+(?:-\d+)?)$/.exec(target) ?? [];
  const files = workspace.project ? filesLike(stores, projectPath(workspace, path), MOST_ENTITIES) : [];
  const names = new Set([symbol ?? target.replace(/\(\)$/, ''), ...(symbol ? [] : [normalizeTag(target)])]);
  const named = [...names].map((name): Entity => ({ type: 'name', name }));
  return [...new Map([...files, ...named].map((entity) => [keyOf(entity), entity])).values()];
}

function replacementLinks(stores: readonly Store[], { memory }: Held): Relative[] {
  const replaced = memory.replaces.slice(0, LIMITS.results).flatMap((name) => findExactly(stores, name) ?? []);
  return [
    ...replacementsOf(stores, memory).map((held): Relative => ({ ...held, through: [], replaces: 'later' })),
    ...replaced.map((held): Relative => ({ ...held, through: [], replaces: 'earlier' })),
  ];
}

function findExactly(stores: readonly Store[], name: string): Held | undefined {
  try {
    return findMemory(stores, name);
  } catch (error) {
    if (codeOf(error) === 'ambiguous') return undefined;
    throw error;
  }
}

/** Closest first. Among equals, what someone wrote down comes before commits and turns, and the newer before the older. */
function linkedThrough(stores: readonly Store[], entities: readonly Entity[], weighed: boolean): Relative[] {
  const neighbours = neighboursOf(stores, entities, CROWD).slice(0, CROWD);
  const read = stores.flatMap((store) => {
    const own = new Map(neighbours.filter((found) => found.store === store).map((found) => [found.seq, found]));
    return memoriesAt(store, [...own.keys()]).map((memory) => ({ ...own.get(memory.seq)!, memory }));
  });
  return read.sort(
    (a, b) =>
      (weighed ? b.strength - a.strength : 0) ||
      Number(isNote(b.memory)) - Number(isNote(a.memory)) ||
      newestFirst(a, b),
  );
}

export const related = defineOperation({
  summary: 'List the memories linked to a memory, a path, a symbol or a tag',
  effect: 'read',
  input: z.strictObject({
    target: z.string().check(z.trim(), z.minLength(1), z.maxLength(LIMITS.nameLength)),
    limit: z.optional(wholeNumber(1, LIMITS.results)),
  }),
  output: () => {
    const through = z.array(z.object({ type: z.enum([...ENTITY_TYPES, 'replaces', 'replaced by']), name: z.string() }));
    return z.object({ results: z.array(z.extend(resultSchema(), { through })), ...graphSchema().shape });
  },
  async run(workspace, { target, limit = USUAL_LIMIT }) {
    await catchUp(workspace);
    const stores = await workspace.stores();
    const isVisible = ({ memory }: Held): boolean =>
      memory.scope !== 'session' || memory.session === workspace.caller.session;
    const [centre] = [findExactly(stores, target) ?? []].flat().filter(isVisible);
    const entities = centre
      ? distinctEntitiesOf(centre.memory).slice(0, MOST_ENTITIES)
      : entitiesNamed(workspace, stores, target);
    const seen = new Set([centre?.memory.id]);
    const relatives = [
      ...(centre ? replacementLinks(stores, centre) : []),
      ...linkedThrough(stores, entities, Boolean(centre)),
    ]
      .filter((relative) => isVisible(relative) && !seen.has(relative.memory.id) && seen.add(relative.memory.id))
      .slice(0, limit);
    const results = (await resultsOf(workspace, relatives)).map((result, at) => {
      const { through, replaces } = relatives[at]!;
      const type = replaces === 'later' ? ('replaces' as const) : ('replaced by' as const);
      return { ...result, through: replaces ? [{ type, name: centre!.memory.id }] : through };
    });
    return { results, ...drawGraph(stores, centre, relatives) };
  },
});
