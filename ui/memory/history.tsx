import { diffWordsWithSpace } from 'diff';
import type { VNode } from 'preact';
import { preview } from '../../src/core/render/text.js';
import type { Result } from '../../src/operations/results.js';
import { useQuery } from '../data.js';
import { Age, Link, Loaded } from '../parts/controls.js';
import { here } from '../route.js';
import { originOf } from './rows.js';

const SHOWN_LENGTH = 600;
const SHOWN_EVENTS = 5;
const EVENTS: Record<string, string> = {
  confirm: 'Confirmed',
  outdated: 'Reported as outdated',
  pin: 'Pinned',
  unpin: 'Unpinned',
  retire: 'Retired',
  promote: 'Moved into a document',
};

function Change({ before, after }: { before: Result; after: Result }): VNode {
  const parts = diffWordsWithSpace(preview(before.text, SHOWN_LENGTH), preview(after.text, SHOWN_LENGTH));
  // A text that was written anew is easier to read whole than as a mix of two.
  const kept = parts
    .filter(({ added, removed }) => !added && !removed)
    .map(({ value }) => value.trim())
    .join('');
  if (kept.length < Math.min(before.text.length, after.text.length, SHOWN_LENGTH) / 2)
    return <>{preview(after.text, SHOWN_LENGTH)}</>;
  return (
    <>{parts.map(({ added, removed, value }) => (added ? <ins>{value}</ins> : removed ? <del>{value}</del> : value))}</>
  );
}

export function History({ id }: { id: string }): VNode {
  return (
    <section aria-label="History">
      <h3>History</h3>
      <Loaded query={useQuery('history', { id })}>
        {({ results }) => (
          <ol class="history">
            {results.toReversed().map((version) => {
              const before = results.find((other) => other.replacedBy.includes(version.id));
              return (
                <li key={version.id} aria-current={version.id === id || undefined}>
                  {version.events
                    .slice(-SHOWN_EVENTS)
                    .toReversed()
                    .map(({ type, author, time }) => (
                      <small>
                        {EVENTS[type] ?? type} · {author === 'user' ? 'you' : author} · <Age time={time} />
                      </small>
                    ))}
                  <small>
                    {before ? 'Corrected' : 'Saved'} · {originOf(version)} · <Age time={version.time} />
                  </small>
                  {results.length > 1 && (
                    <Link to={here({ id: version.id })}>
                      {before ? <Change before={before} after={version} /> : preview(version.text, SHOWN_LENGTH)}
                    </Link>
                  )}
                </li>
              );
            })}
          </ol>
        )}
      </Loaded>
    </section>
  );
}
