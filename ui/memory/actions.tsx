import type { FunctionComponent, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Result } from '../../src/operations/results.js';
import { act } from '../data.js';
import { call } from '../host.js';
import { Button, Link } from '../parts/controls.js';
import { NOTE_KINDS } from '../parts/filters.js';
import { addressOf } from '../address.js';
import { go, here, update, useRoute } from '../route.js';
import { Forget, Share } from './consent.js';
import { type AboutMemory, Correct, EditFile } from './forms.js';

const confirm = (id: string): Promise<unknown> => call('feedback', { id, verdict: 'confirm' });

export function Actions({ memory }: { memory: Result }): VNode {
  const [{ Asking }, ask] = useState<{ Asking?: FunctionComponent<AboutMemory> }>({});
  const { id, kind, scope, status, author, pinned, replacedBy, concerns } = memory;
  const isNote = NOTE_KINDS.includes(kind);
  // With a concern, `Doubt` offers this.
  const confirmable = isNote && !concerns.length && (author !== 'user' || status === 'superseded');
  const correct = (): void => ask({ Asking: kind === 'file' ? EditFile : Correct });
  const { parameters } = useRoute();
  useEffect(() => {
    if (!parameters.correct || !id.startsWith(parameters.id!)) return;
    update({ correct: undefined });
    correct();
  }, [parameters.correct]);
  const pin = (): void =>
    act(pinned ? 'Unpinned.' : 'Pinned. Every conversation now starts with it.', () =>
      call('pin', { id, pinned: !pinned }),
    );
  return (
    <div class="actions">
      {!replacedBy.length && (
        <>
          <Button icon="edit" keys="e" onClick={correct}>
            {kind === 'file' ? 'Edit' : 'Correct'}
          </Button>
          <Button icon="pin" keys="p" onClick={pin}>
            {pinned ? 'Unpin' : 'Pin'}
          </Button>
          {confirmable && (
            <Button icon="check" keys="c" onClick={() => act('Confirmed.', () => confirm(id))}>
              {status === 'superseded' ? 'Bring back' : 'Confirm'}
            </Button>
          )}
          {isNote && scope === 'repo' && author !== 'teammate' && (
            <Button icon="share" keys="s" onClick={() => ask({ Asking: Share })}>
              Share
            </Button>
          )}
        </>
      )}
      <Button icon="graph" keys="g" onClick={() => go(addressOf('/graph', { around: id }))}>
        Graph
      </Button>
      <Button icon="trash" keys="x" onClick={() => ask({ Asking: Forget })}>
        Forget
      </Button>
      {Asking && <Asking memory={memory} onClose={() => ask({})} />}
    </div>
  );
}

const CONCERNS: Record<Result['concerns'][number], string> = {
  conflict: 'Another correction of the same memory says something else.',
  outdated: 'It was reported as outdated.',
  gone: 'The code that it cites is gone.',
  changed: 'The code that it cites has changed.',
  'possibly-replaced': 'A later memory seems to contradict it.',
  expired: 'Nothing has used or confirmed it for a long time.',
};

/** What is in doubt about a memory, and the ways to settle it. `next` is the memory after it in the review queue. */
export function Doubt({ memory, next }: { memory: Result; next?: string }): VNode | null {
  const { id, concerns, replacedBy, conflictsWith, possiblyReplacedBy } = memory;
  const reviewing = useRoute().path === '/review';
  const other = replacedBy.at(-1) ?? conflictsWith[0] ?? possiblyReplacedBy;
  if (!concerns.length && !other) return null;
  const settle = (done: string, change: () => Promise<unknown>) => (): void =>
    act(done, () => change().then(() => reviewing && update({ id: next })));
  return (
    <div class="doubt">
      <p>
        {replacedBy.length ? 'It has been replaced.' : concerns.map((concern) => CONCERNS[concern]).join(' ')}{' '}
        {other && <Link to={here({ id: other })}>Open the {replacedBy.length ? 'replacement' : 'other one'}</Link>}
      </p>
      {!replacedBy.length && (
        <div class="actions">
          <Button icon="check" keys="c" onClick={settle('Confirmed.', () => confirm(id))}>
            Still true
          </Button>
          <Button keys="r" onClick={settle('Retired. Agents will no longer be told it.', () => call('retire', { id }))}>
            Retire
          </Button>
        </div>
      )}
    </div>
  );
}
