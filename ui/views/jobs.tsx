import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { plural } from '../../src/core/render/text.js';
import { act, announceChange, useQuery } from '../data.js';
import { call } from '../host.js';
import { Age, Button, Empty, Loaded } from '../parts/controls.js';
import { View } from '../parts/view.js';

const REFRESH_MS = 3000;
const BADGES = { pending: 'badge', running: 'badge warning', done: 'badge good', failed: 'badge bad' };
const KINDS: Record<string, string> = {
  embed: 'Index by meaning',
  summarize: 'Summarize a conversation',
  upkeep: 'Back up and tidy',
  capture: 'Take in git history',
  sync: 'Sync with the team',
};

async function runNow(): Promise<void> {
  const { failures } = await call('runJobs', { retry: true });
  if (failures) throw new Error(`${plural(failures, 'job')} failed.`);
}

export function Jobs(): VNode {
  const query = useQuery('jobs', {});
  useEffect(() => {
    if (!query.data?.counts.running && !query.data?.counts.pending) return;
    const timer = setTimeout(announceChange, REFRESH_MS);
    return () => clearTimeout(timer);
  }, [query.data]);
  const tools = (
    <Button icon="cycle" onClick={() => act('Nothing is left to do.', runNow)}>
      Run now
    </Button>
  );
  return (
    <View title="Jobs" about="Work that Tacit does in the background." tools={tools}>
      <Loaded query={query}>
        {({ jobs }) => [
          !jobs.length && (
            <Empty title="No background work">Indexing, summaries, backups and syncing show up here.</Empty>
          ),
          jobs.map(({ id, kind, subject, state, attempts, time, note }) => (
            <div key={id} class="entry">
              <div>
                <p>{KINDS[kind] ?? kind}</p>
                <small>
                  {[subject, attempts > 1 && plural(attempts, 'attempt'), note].filter(Boolean).join(' · ')}
                </small>
              </div>
              <span class={BADGES[state]}>{state}</span>
              {state !== 'running' && <Age time={time} />}
            </div>
          )),
        ]}
      </Loaded>
    </View>
  );
}
