import type { VNode } from 'preact';
import { placeName, sourceOf } from '../../src/core/render/for-model.js';
import { preview } from '../../src/core/render/text.js';
import type { Result } from '../../src/operations/results.js';
import { Age, Link } from '../parts/controls.js';
import { Icon } from '../parts/icon.js';
import { here, useRoute } from '../route.js';

const SHOWN_TAGS = 3;

export const KindName = ({ kind }: Pick<Result, 'kind'>): VNode => (
  <span class="kind" data-kind={kind}>
    {kind}
  </span>
);

export const Labels = ({ labels, concerns }: Result): VNode => (
  <>
    {labels.map((label) => (
      <span class={concerns.length ? 'badge warning' : 'badge'}>{label}</span>
    ))}
  </>
);

/** The title and the text, without saying the title twice. */
export function partsOf({ title, text }: Result): { title?: string; body: string } {
  return { title, body: title && `${text}\n`.startsWith(`${title}\n`) ? text.slice(title.length).trim() : text };
}

function Row({ memory, open }: { memory: Result & { passage?: string }; open: boolean }): VNode {
  const { id, status, scope, pinned, tags, citations, time, passage } = memory;
  const { title, body } = partsOf(memory);
  return (
    <Link
      class={status === 'superseded' ? 'row memory faded' : 'row memory'}
      to={here({ id })}
      replace
      aria-current={open || undefined}
    >
      <p>
        {pinned && <Icon name="pin" />}
        {title && <b>{preview(title, 160)} </b>}
        {preview(passage ?? body, 320)}
      </p>
      <small>
        <KindName kind={memory.kind} />
        <span>{sourceOf(memory).replace(/^commit /, '')}</span>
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

export function Rows({ results }: { results: Result[] }): VNode {
  const { id } = useRoute().parameters;
  return (
    <>
      {results.map((memory) => (
        <Row key={memory.id} memory={memory} open={memory.id === id} />
      ))}
    </>
  );
}
