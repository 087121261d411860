import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { InputOf } from '../../src/operations/registry.js';
import type { Result } from '../../src/operations/results.js';
import { useQuery } from '../data.js';
import { Loaded } from '../parts/controls.js';

const PAGE = 50;

interface Properties {
  input: InputOf<'list'>;
  empty: VNode;
  /** `before` is the last memory of the page above. */
  children: (results: Result[], before: Result | undefined) => VNode;
  offset?: number;
  before?: Result;
}

function WhenNear({ children }: { children: VNode }): VNode {
  const marker = useRef<HTMLParagraphElement>(null);
  const [near, setNear] = useState(false);
  useEffect(() => {
    if (near) return;
    const observer = new IntersectionObserver((entries) => setNear(entries.some((entry) => entry.isIntersecting)), {
      root: marker.current!.closest('.content'),
      rootMargin: '800px',
    });
    observer.observe(marker.current!);
    return () => observer.disconnect();
  }, [near]);
  return near ? children : <p class="loading" ref={marker} />;
}

/** Memories, newest first. Each page loads when scrolling nears it, so the size of the store does not matter. */
export function Pages(properties: Properties): VNode {
  const { input, empty, children, offset = 0, before } = properties;
  const query = useQuery('list', { ...input, offset, limit: PAGE });
  return (
    <Loaded query={query}>
      {({ results, more }) => (
        <>
          {results.length || offset ? children(results, before) : empty}
          {more && (
            <WhenNear key={JSON.stringify(input)}>
              <Pages {...properties} offset={offset + PAGE} before={results.at(-1)} />
            </WhenNear>
          )}
        </>
      )}
    </Loaded>
  );
}
