import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { preview } from '../../src/core/render/text.js';
import { useQuery } from '../data.js';
import { Rows } from '../memory/rows.js';
import { Empty, Link, Loaded } from '../parts/controls.js';
import { View } from '../parts/view.js';
import { addressOf } from '../address.js';
import { go, update, useRoute } from '../route.js';
import { GraphCanvas } from './graph-canvas.js';

const NEIGHBOURS = 20;

const addressAround = (around: string): string => addressOf('/graph', { around });

export function Graph(): VNode {
  const { around, id } = useRoute().parameters;
  const newest = useQuery('list', around ? undefined : { limit: 50 });
  const first = newest.data?.results.find(
    ({ files, citations, tags }) => files.length || citations.length || tags.length,
  );
  // Once it is in the address, opening another memory does not move the centre.
  useEffect(() => {
    if (!around && first) update({ around: first.id });
  }, [around, first]);
  const query = useQuery('related', around ? { target: around, limit: NEIGHBOURS } : undefined);
  const tools = (
    <input
      type="search"
      aria-label="Centre on"
      aria-keyshortcuts="/"
      placeholder="Centre on a file, folder, symbol or tag"
      size={34}
      autocomplete="off"
      onKeyDown={({ key, currentTarget }) => key === 'Enter' && go(addressAround(currentTarget.value.trim()))}
    />
  );
  return (
    <View
      title="Graph"
      about="Click a memory to read it. Click a file or tag, or double-click a memory, to centre on it."
      tools={tools}
    >
      {around || first ? (
        <Loaded query={query}>
          {(graph) =>
            graph.nodes.length ? (
              <>
                <GraphCanvas
                  graph={graph}
                  selected={id}
                  onOpen={(opened) => update({ id: opened })}
                  onCentre={(node) => go(addressAround(node))}
                />
                <h2 class="group wrapping">
                  {graph.results.length ? 'Linked through' : 'Nothing is linked to it yet'}
                  {graph.nodes
                    .filter(({ type }) => type !== 'memory')
                    .map((node) => (
                      <Link to={addressAround(node.id)}>{preview(node.label, 40)}</Link>
                    ))}
                </h2>
                <Rows results={graph.results} />
              </>
            ) : (
              <Empty title="No memory is linked to that" />
            )
          }
        </Loaded>
      ) : (
        <Loaded query={newest}>
          {() => (
            <Empty title="Nothing to draw yet">
              Memories are linked by the files, symbols and tags that they share.
            </Empty>
          )}
        </Loaded>
      )}
    </View>
  );
}
