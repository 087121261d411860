import type { VNode } from 'preact';
import { plural } from '../../src/core/render/text.js';
import { useQuery } from '../data.js';
import { Rows } from '../memory/rows.js';
import { Age, Button, Empty, Link, Loaded } from '../parts/controls.js';
import { Toggle } from '../parts/filters.js';
import { View } from '../parts/view.js';
import { here, update, useRoute } from '../route.js';

const LATEST = 50;
const EVENTS = { start: 'at the start', prompt: 'with a prompt', file: 'with a file' };

export function Injections(): VNode {
  const { session, empty } = useRoute().parameters;
  const query = useQuery('injections', { limit: LATEST, session, empty: Boolean(empty) });
  const tools = (
    <>
      <Toggle name="empty">Include prompts that got nothing</Toggle>
      {session && (
        <Button quiet onClick={() => update({ session: undefined })}>
          Show all conversations
        </Button>
      )}
    </>
  );
  return (
    <View title="Sent to agents" about="What Tacit put into which conversation, newest first." tools={tools}>
      <Loaded query={query}>
        {({ injections }) => [
          !injections.length && (
            <Empty title="Nothing was sent yet">
              Tacit speaks up only when a memory is relevant. <code>tacit setup</code> connects your agents.
            </Empty>
          ),
          injections.map(({ time, client, session, event, tokens, results }) => (
            <div>
              <h2 class="group">
                {client}, {EVENTS[event]}
                <Link to={here({ session })} title="Show only this conversation">
                  {session.slice(0, 13)}
                </Link>
                <small>{tokens ? plural(tokens, 'token') : 'nothing relevant'}</small>
                <Age time={time} />
              </h2>
              <Rows results={results} />
            </div>
          )),
        ]}
      </Loaded>
    </View>
  );
}
