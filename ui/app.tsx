import type { FunctionComponent, VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { notice } from './data.js';
import { NewMemory } from './memory/forms.js';
import { update, useRoute } from './route.js';
import { Sidebar, type ViewEntry } from './sidebar.js';
import { Graph } from './views/graph.js';
import { Injections } from './views/injections.js';
import { Jobs } from './views/jobs.js';
import { Memories } from './views/memories.js';
import { Review } from './views/review.js';
import { Tasks } from './views/tasks.js';
import { Timeline } from './views/timeline.js';

const VIEWS: (ViewEntry & { View: FunctionComponent })[] = [
  { path: '/', title: 'Memories', icon: 'search', View: Memories },
  { path: '/review', title: 'Review', icon: 'check', View: Review },
  { path: '/timeline', title: 'Timeline', icon: 'clock', View: Timeline },
  { path: '/tasks', title: 'Tasks', icon: 'flag', View: Tasks },
  { path: '/graph', title: 'Graph', icon: 'graph', View: Graph },
  { path: '/injections', title: 'Sent to agents', icon: 'send', View: Injections },
  { path: '/jobs', title: 'Jobs', icon: 'cycle', View: Jobs },
];

const NOTICE_MS = { done: 4000, failed: 15_000 };

function Notice(): VNode {
  const shown = notice.use();
  useEffect(() => {
    const timer = setTimeout(() => notice.set(undefined), NOTICE_MS[shown?.failed ? 'failed' : 'done']);
    return () => clearTimeout(timer);
  }, [shown]);
  return <div role="status">{shown && <p class={shown.failed ? 'toast failed' : 'toast'}>{shown.text}</p>}</div>;
}

export function App(): VNode {
  const { path, parameters } = useRoute();
  const { View } = VIEWS.find((view) => view.path === path) ?? VIEWS[0]!;
  return (
    <>
      <Sidebar views={VIEWS} />
      <View />
      {parameters.new && <NewMemory onClose={() => update({ new: undefined })} />}
      <Notice />
    </>
  );
}
