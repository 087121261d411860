import type { ComponentChildren, VNode } from 'preact';
import type { FoundResult } from '../../src/operations/search/found.js';
import { MemoryPage } from '../memory/page.js';
import { useRoute } from '../route.js';

interface Properties {
  title: string;
  /** A line under the title, or an element that takes the place of both. */
  about: string | VNode;
  tools?: ComponentChildren;
  children: ComponentChildren;
  /** The results of the search on screen, which say why each ranked. */
  found?: FoundResult[];
  /** The memory to open once the open one has been reviewed. */
  next?: string;
}

/** A view, with the open memory beside it. */
export function View({ title, about, tools, children, ...forPage }: Properties): VNode {
  const { id } = useRoute().parameters;
  return (
    <main>
      <section class="view" aria-label={title}>
        <header>
          {typeof about !== 'string' ? (
            about
          ) : (
            <hgroup>
              <h1>{title}</h1>
              <p>{about}</p>
            </hgroup>
          )}
          <div class="filters">{tools}</div>
        </header>
        <div class="content">{children}</div>
      </section>
      {id && <MemoryPage id={id} {...forPage} />}
    </main>
  );
}
