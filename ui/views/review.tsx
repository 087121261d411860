import type { VNode } from 'preact';
import type { OutputOf } from '../../src/operations/registry.js';
import { act, useQuery } from '../data.js';
import { call } from '../host.js';
import { KindName, Rows } from '../memory/rows.js';
import { Button, Empty, Loaded } from '../parts/controls.js';
import { Toggle } from '../parts/filters.js';
import { View } from '../parts/view.js';
import { useRoute } from '../route.js';

function Proposal({ id, kind, scope, text }: OutputOf<'proposals'>['proposals'][number]): VNode {
  const settle = (accept: boolean) => (): void =>
    act(accept ? 'Saved.' : 'Dropped.', () => call('settleProposal', { id, accept }));
  return (
    <div class="entry">
      <div>
        <p class="text">{text}</p>
        <small class="byline">
          <KindName kind={kind} />
          {scope === 'user' && <span>all projects</span>}
        </small>
      </div>
      <Button onClick={settle(true)}>Keep</Button>
      <Button quiet onClick={settle(false)}>
        Drop
      </Button>
    </div>
  );
}

export function Review(): VNode {
  const { id, expired } = useRoute().parameters;
  const [queue, proposed] = [useQuery('review', { expired: Boolean(expired) }), useQuery('proposals', {})];
  const ids = queue.data?.results.map((result) => result.id) ?? [];
  const next = ids.slice(ids.indexOf(id ?? '') + 1)[0] ?? ids.find((other) => other !== id);
  const tools = (
    <div class="filters">
      <Toggle name="expired">Include expired</Toggle>
    </div>
  );
  return (
    <View
      title="Review"
      about="Memories that may no longer be true, the most pressing first."
      tools={tools}
      next={next}
    >
      <Loaded query={queue}>
        {({ results, total }) => (
          <>
            <Rows results={results} />
            {total > results.length && <p class="aside">{total - results.length} more follow as you settle these.</p>}
            {!total && !proposed.data?.proposals.length && (
              <Empty title="Nothing to review">
                A memory comes here when its code changes or something contradicts it.
              </Empty>
            )}
          </>
        )}
      </Loaded>
      <Loaded query={proposed}>
        {({ proposals }) => [
          proposals.length > 0 && <h2 class="group">Suggested from conversations</h2>,
          proposals.map((proposal) => <Proposal key={proposal.id} {...proposal} />),
        ]}
      </Loaded>
    </View>
  );
}
