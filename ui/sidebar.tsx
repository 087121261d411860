import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { countMemories } from '../src/core/render/text.js';
import { useQuery } from './data.js';
import { inEditor } from './host.js';
import { Button, Link } from './parts/controls.js';
import { Dialog } from './parts/dialog.js';
import { Icon, type IconName } from './parts/icon.js';
import { update, useRoute } from './route.js';
import { isDark, switchTheme } from './theme.js';

export interface ViewEntry {
  path: string;
  title: string;
  icon: IconName;
}

const KEYS = {
  '/': 'Search',
  'j k': 'Next and previous memory; the arrow keys do the same',
  '1 … 7': 'Go to a view',
  n: 'New memory',
  e: 'Correct the open memory',
  c: 'Confirm that it still holds',
  r: 'Retire it',
  p: 'Pin or unpin it',
  g: 'Show its graph',
  s: 'Share it with the team',
  x: 'Forget it',
  Esc: 'Leave a field, or close',
};

function KeyHelp({ onClose }: { onClose: () => void }): VNode {
  return (
    <Dialog title="Keys" onClose={onClose}>
      <dl class="facts">
        {Object.entries(KEYS).map(([keys, meaning]) => (
          <div key={keys}>
            <dt>{keys.split(' ').map((key) => (key === '…' ? key : <kbd>{key}</kbd>))}</dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}

export function Sidebar({ views }: { views: ViewEntry[] }): VNode {
  const [route, dark] = [useRoute(), isDark.use()];
  const [helping, setHelping] = useState(false);
  const status = useQuery('status', {}).data;
  // These wait for the status, so that the view's own call is answered first.
  const waiting = [
    useQuery('review', status && { limit: 1 }).data?.total,
    useQuery('proposals', status && {}).data?.proposals.length,
    useQuery('shareProposals', status && {}).data?.results.length,
  ].reduce<number>((sum, count = 0) => sum + count, 0);
  const count = status && countMemories(status.stores.reduce((sum, { memories }) => sum + memories, 0));
  return (
    <aside class="sidebar">
      <header>
        <strong title={status?.project?.root}>{status?.project?.name ?? 'Tacit'}</strong>
        <small>{[status?.project?.branch, count].filter(Boolean).join(' · ')}</small>
        {status?.enabled === false && <span class="badge warning">Turned off</span>}
      </header>
      <Button primary icon="plus" keys="n" onClick={() => update({ new: 'yes' })}>
        New memory
      </Button>
      <nav aria-label="Views">
        {views.map(({ path, title, icon }, at) => (
          <Link
            key={path}
            to={path}
            title={`${title} (${at + 1})`}
            aria-keyshortcuts={`${at + 1}`}
            aria-current={path === route.path ? 'page' : undefined}
          >
            <Icon name={icon} />
            <span>{title}</span>
            {path === '/review' && waiting > 0 && <b class="badge warning">{waiting}</b>}
          </Link>
        ))}
      </nav>
      <footer>
        <Button quiet icon="keys" keys="?" onClick={() => setHelping(true)}>
          Keys
        </Button>
        {!inEditor && (
          <Button quiet icon="contrast" onClick={switchTheme}>
            {dark ? 'Light' : 'Dark'}
          </Button>
        )}
      </footer>
      {helping && <KeyHelp onClose={() => setHelping(false)} />}
    </aside>
  );
}
