import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Result } from '../../src/operations/results.js';
import { act, useQuery } from '../data.js';
import { call } from '../host.js';
import { Share } from '../memory/consent.js';
import { KindName, Rows } from '../memory/rows.js';
import { Button, Empty, Loaded } from '../parts/controls.js';
import { Toggle } from '../parts/filters.js';
import { View } from '../parts/view.js';
import { useRoute } from '../route.js';

type Suggested = Pick<Result, 'id' | 'kind' | 'scope' | 'text'>;

const Suggestion = ({ kind, scope, text, children }: Suggested & { children: VNode[] }): VNode => (
  <div class="entry">
    <div>
      <p class="text">{text}</p>
      <small class="byline">
        <KindName kind={kind} />
        {scope === 'user' && <span>all projects</span>}
      </small>
    </div>
    {children}
  </div>
);

function ToKeep(proposal: Suggested): VNode {
  const settle = (accept: boolean) => (): void =>
    act(accept ? 'Saved.' : 'Dropped.', () => call('settleProposal', { id: proposal.id, accept }));
  return (
    <Suggestion {...proposal}>
      <Button onClick={settle(true)}>Keep</Button>
      <Button quiet onClick={settle(false)}>
        Drop
      </Button>
    </Suggestion>
  );
}

function ToShare({ memory }: { memory: Result }): VNode {
  const [asking, setAsking] = useState(false);
  const { id, kind, scope, text } = memory;
  return (
    <>
      <Suggestion {...{ id, kind, scope, text }}>
        <Button onClick={() => setAsking(true)}>Share</Button>
        <Button quiet onClick={() => act('It stays private.', () => call('dismissShare', { id }))}>
          Keep private
        </Button>
      </Suggestion>
      {asking && <Share memory={memory} onClose={() => setAsking(false)} />}
    </>
  );
}

export function Review(): VNode {
  const { id, expired } = useRoute().parameters;
  const queue = useQuery('review', { expired: Boolean(expired) });
  const [toKeep, toShare] = [useQuery('proposals', {}), useQuery('shareProposals', {})];
  const ids = queue.data?.results.map((result) => result.id) ?? [];
  const next = ids[ids.indexOf(id ?? '') + 1] ?? ids.find((other) => other !== id);
  const isEmpty = [queue.data?.results, toKeep.data?.proposals, toShare.data?.results].every(
    (list) => list?.length === 0,
  );
  const tools = <Toggle name="expired">Include expired</Toggle>;
  return (
    <View
      title="Review"
      about="Memories that may no longer be true, the most pressing first."
      tools={tools}
      next={next}
    >
      {isEmpty && (
        <Empty title="Nothing to review">A memory comes here when its code changes or something contradicts it.</Empty>
      )}
      <Loaded query={queue}>
        {({ results, total }) => [
          <Rows results={results} />,
          total > results.length && <p class="aside">{total - results.length} more follow as you settle these.</p>,
        ]}
      </Loaded>
      <Loaded query={toKeep}>
        {({ proposals }) => [
          proposals.length > 0 && <h2 class="group">Suggested from conversations</h2>,
          proposals.map((proposal) => <ToKeep key={proposal.id} {...proposal} />),
        ]}
      </Loaded>
      <Loaded query={toShare}>
        {({ results }) => [
          results.length > 0 && <h2 class="group">Suggested for the team</h2>,
          results.map((memory) => <ToShare key={memory.id} memory={memory} />),
        ]}
      </Loaded>
    </View>
  );
}
