import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { placeName, sourceOf } from '../../src/core/render/for-model.js';
import { preview } from '../../src/core/render/text.js';
import type { Result } from '../../src/operations/results.js';
import { Age, Link } from '../parts/controls.js';
import { here, useRoute } from '../route.js';

const SHOWN_TAGS = 3;

/** Who or what it came from, as said to its owner and beside its kind. */
export const originOf = (memory: Result): string =>
  sourceOf(memory)
    .replace(/^(commit|chat,) /, '')
    .replace(/^user$/, 'you');

export const KindName = ({ kind }: Pick<Result, 'kind'>): VNode => (
  <span class="kind" data-kind={kind}>
    {kind}
  </span>
);

export const Labels = ({ labels, concerns }: Result): VNode => (
  <>
    {labels.map((label) => (
      <span class={concerns.length && label !== 'pinned' ? 'badge warning' : 'badge'}>{label}</span>
    ))}
  </>
);

/** The title and the text, without saying the title twice. */
export function partsOf({ title, text }: Pick<Result, 'title' | 'text'>): { title?: string; body: string } {
  return { title, body: title && `${text}\n`.startsWith(`${title}\n`) ? text.slice(title.length).trim() : text };
}

function Row({ memory, open }: { memory: Result & { passage?: string }; open: boolean }): VNode {
  const { id, status, scope, tags, citations, time, passage } = memory;
  const { title, body } = partsOf({ title: memory.title, text: passage ?? memory.text });
  return (
    <Link
      class={status === 'superseded' ? 'row memory faded' : 'row memory'}
      to={here({ id })}
      replace
      aria-current={open || undefined}
    >
      <p>
        {title && <b>{preview(title, 160)} </b>}
        <span>{preview(body, 320)}</span>
      </p>
      <small>
        <KindName kind={memory.kind} />
        <span>{originOf(memory)}</span>
        {scope === 'user' && <span>all projects</span>}
        {citations[0] && <code>{placeName(citations[0])}</code>}
        {tags.slice(0, SHOWN_TAGS).map((tag) => (
          <span>#{tag}</span>
        ))}
        <Labels {...memory} />
        <Age time={time} />
      </small>
    </Link>
  );
}

/** A long list stays quick because only the rows that change are drawn again. */
function KeptRow({ memory, open, view }: { memory: Result; open: boolean; view: string }): VNode {
  return useMemo(() => <Row memory={memory} open={open} />, [memory, open, view]);
}

export function Rows({ results }: { results: Result[] }): VNode {
  const { id } = useRoute().parameters;
  const view = here({ id: undefined });
  return (
    <>
      {results.map((memory) => (
        <KeptRow key={memory.id} memory={memory} open={memory.id === id} view={view} />
      ))}
    </>
  );
}
