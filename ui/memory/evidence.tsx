import type { VNode } from 'preact';
import { placeName } from '../../src/core/render/for-model.js';
import type { Result } from '../../src/operations/results.js';
import type { FoundResult } from '../../src/operations/search/found.js';
import { host } from '../host.js';
import { Link } from '../parts/controls.js';
import { addressOf } from '../address.js';

type Citation = Result['citations'][number];

const STATES = { valid: 'badge good', changed: 'badge warning', gone: 'badge bad' };

/** In an editor a file opens. In a browser, its memories do. */
export function FileLink({ place }: { place: { path: string; start?: number; end?: number } }): VNode {
  const { openFile } = host;
  const name = <code>{placeName(place)}</code>;
  if (!openFile) return <Link to={addressOf('/', { file: place.path })}>{name}</Link>;
  return (
    <button type="button" class="link" onClick={() => openFile(place)}>
      {name}
    </button>
  );
}

const Diff = ({ diff }: { diff: string }): VNode => (
  <pre class="diff">
    {diff.split('\n').map((line) => {
      const Line = line.startsWith('+') ? 'ins' : line.startsWith('-') ? 'del' : 'span';
      return <Line>{line}</Line>;
    })}
  </pre>
);

export const Citations = ({ citations }: { citations: Citation[] }): VNode => (
  <section aria-label="Citations">
    <h3>Citations</h3>
    {citations.map((citation) => (
      <div class="citation">
        <p>
          <FileLink place={citation.wholeFile ? { path: citation.path } : citation} />
          <small>
            {[citation.symbol, citation.movedFrom && `moved from ${citation.movedFrom}`].filter(Boolean).join(' · ')}
          </small>
          <span class={STATES[citation.state]}>{citation.state}</span>
        </p>
        {citation.diff && <Diff diff={citation.diff} />}
      </div>
    ))}
  </section>
);

const SIGNALS: Record<string, string> = {
  keywords: 'Matching words',
  meaning: 'Similar meaning',
  spelling: 'Similar spelling',
  conversation: 'Its conversation',
  graph: 'Linked files and names',
  speaker: 'Who said it',
  date: 'The date asked about',
  task: 'The active task',
  recency: 'Recency',
  standing: 'Its standing',
};

export function Ranking({ found, id }: { found: FoundResult[]; id: string }): VNode | null {
  const rank = found.findIndex((result) => result.id === id);
  const signals = Object.entries(found[rank]?.explanation?.signals ?? {}).filter(([, value]) => value !== 0);
  if (!signals.length) return null;
  const most = Math.max(...signals.map(([, value]) => Math.abs(value)));
  return (
    <section aria-label="Why it ranked">
      <h3>
        Why it ranked {rank + 1} of {found.length}
      </h3>
      <dl class="facts signals">
        {signals
          .sort(([, a], [, b]) => b - a)
          .map(([name, value]) => (
            <div key={name}>
              <dt>{SIGNALS[name] ?? name}</dt>
              <dd>
                <progress
                  class={value < 0 ? 'against' : undefined}
                  value={Math.abs(value)}
                  max={most}
                  aria-hidden="true"
                />
                {value.toFixed(2)}
              </dd>
            </div>
          ))}
      </dl>
    </section>
  );
}
