import type { SourceLine } from './import.js';

type Claims = { author?: unknown; text?: unknown; tombstone?: unknown; event?: { author?: unknown; type?: unknown } };

const disown = <Item extends { author?: unknown }>(item: Item): Item =>
  item.author === 'user' || item.author === 'teammate' ? { ...item, author: 'import' } : item;

function limit(source: SourceLine): SourceLine {
  if ('fault' in source || typeof source.value !== 'object' || source.value === null) return source;
  const { line } = source;
  const claims = source.value as Claims;
  if ('text' in claims) return { line, value: disown(claims) };
  if (claims.tombstone || claims.event?.type === 'pin' || claims.event?.type === 'unpin')
    return { line, fault: "An agent's import cannot erase or pin. The user can import the same file." };
  return claims.event ? { line, value: { ...claims, event: disown(claims.event) } } : source;
}

/** An agent may have written the records that it imports, so they cannot speak as a person, pin or erase. */
export async function* fromAgent(lines: Iterable<SourceLine> | AsyncIterable<SourceLine>): AsyncGenerator<SourceLine> {
  for await (const source of lines) yield limit(source);
}
