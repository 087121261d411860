import type { ComponentChildren, VNode } from 'preact';
import type { Result } from '../../src/operations/results.js';
import type { FoundResult } from '../../src/operations/search/found.js';
import { useQuery } from '../data.js';
import { Age, Button, Link, Loaded } from '../parts/controls.js';
import { addressOf } from '../address.js';
import { update } from '../route.js';
import { Actions, Doubt } from './actions.js';
import { Citations, FileLink, Ranking } from './evidence.js';
import { History } from './history.js';
import { KindName, Labels, originOf, partsOf } from './rows.js';

const SHOWN_FILES = 20;
const SCOPES = { repo: 'This project', user: 'All projects', session: 'One conversation' };

function Facts({ memory }: { memory: Result }): VNode {
  const { id, scope, status, tags, files, branch, commit, task, session, ref, details, kind } = memory;
  const extras = Object.entries(kind === 'commit' ? (details ?? {}) : {}).filter(
    ([, value]) => typeof value !== 'object',
  );
  const facts: [string, ComponentChildren][] = [
    ['Scope', SCOPES[scope]],
    ['Status', status !== 'active' && (status === 'record' ? 'A standing decision' : 'Superseded')],
    ['Tags', tags.length > 0 && tags.map((tag) => <Link to={addressOf('/', { tag })}>#{tag}</Link>)],
    [
      'Files',
      files.length > 0 && [
        files.slice(0, SHOWN_FILES).map((path) => <FileLink place={{ path }} />),
        files.length > SHOWN_FILES && `and ${files.length - SHOWN_FILES} more`,
      ],
    ],
    ...(extras as [string, string | number][]),
    ['Branch', branch && `${branch}${commit ? ` at ${commit.slice(0, 8)}` : ''}`],
    ['Task', task && <Link to={addressOf('/tasks', { task })}>Open the task</Link>],
    ['Conversation', session && <Link to={addressOf('/injections', { session })}>{session}</Link>],
    ['Source id', ref && <code>{ref}</code>],
    ['Id', <code>{id}</code>],
  ];
  return (
    <section aria-label="Details">
      <h3>Details</h3>
      <dl class="facts">
        {facts
          .filter(([, value]) => value)
          .map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
      </dl>
    </section>
  );
}

interface Properties {
  id: string;
  found?: FoundResult[];
  next?: string;
}

function Content({ memory, found, next }: Omit<Properties, 'id'> & { memory: Result }): VNode {
  const { title, body } = partsOf(memory);
  return (
    <>
      <small class="byline">
        <KindName kind={memory.kind} />
        <span>{originOf(memory)}</span>
        <Age time={memory.time} />
        <Labels {...memory} />
      </small>
      {title && <h2>{title}</h2>}
      <p class="text">{body}</p>
      <Actions memory={memory} />
      <Doubt memory={memory} next={next} />
      {memory.citations.length > 0 && <Citations citations={memory.citations} />}
      {found && <Ranking found={found} id={memory.id} />}
      <History id={memory.id} />
      <Facts memory={memory} />
    </>
  );
}

export function MemoryPage({ id, ...rest }: Properties): VNode {
  const query = useQuery('show', { id });
  // The memory before stays on screen until this one arrives, and must not take a key that is meant for this one.
  const stale = query.loading && query.data?.id !== id;
  return (
    <article class="page" aria-label="Memory" tabIndex={0}>
      <Button quiet icon="close" keys="Escape" onClick={() => update({ id: undefined })}>
        Close
      </Button>
      <div inert={stale}>
        <Loaded query={query}>{(memory) => <Content key={memory.id} memory={memory} {...rest} />}</Loaded>
      </div>
    </article>
  );
}
