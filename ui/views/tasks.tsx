import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Result } from '../../src/operations/results.js';
import type { Task } from '../../src/operations/tasks/tasks.js';
import { act, useQuery } from '../data.js';
import { call } from '../host.js';
import { TextField } from '../memory/forms.js';
import { Rows } from '../memory/rows.js';
import { Age, Button, Empty, Link, Loaded } from '../parts/controls.js';
import { Dialog } from '../parts/dialog.js';
import { View } from '../parts/view.js';
import { addressOf } from '../address.js';
import { go, useRoute } from '../route.js';
import { dayOf } from './timeline.js';

const BADGES = { active: 'badge good', open: 'badge warning', done: 'badge' };

const group = (title: string, results: Result[]): VNode | false =>
  results.length > 0 && (
    <div key={title}>
      <h2 class="group">{title}</h2>
      <Rows results={results} />
    </div>
  );

function TaskActions({ id, state }: Task): VNode {
  const [noting, setNoting] = useState(false);
  async function run(field: (name: string) => string): Promise<string> {
    await call('noteTask', { id, text: field('text'), type: field('next') ? 'next' : 'note' });
    return 'Noted.';
  }
  return (
    <>
      <Button onClick={() => go('/tasks')}>All tasks</Button>
      <Button onClick={() => setNoting(true)}>Add a note</Button>
      {state !== 'active' && (
        <Button onClick={() => act('It is now the active task.', () => call('switchTask', { id }))}>Make active</Button>
      )}
      {state !== 'done' && <Button onClick={() => act('Finished.', () => call('finishTask', { id }))}>Finish</Button>}
      {noting && (
        <Dialog title="Add a note" onClose={() => setNoting(false)} action={{ label: 'Save', run }}>
          <TextField />
          <label class="choice">
            <input type="checkbox" name="next" /> It is a next step
          </label>
        </Dialog>
      )}
    </>
  );
}

function OneTask({ id }: { id: string }): VNode {
  const query = useQuery('showTask', { id });
  const task = query.data?.task;
  const about = task ? `This task is ${task.state}. It was started on ${dayOf(task.time)}.` : '';
  return (
    <View title={task?.title ?? 'Task'} about={about} tools={task && <TaskActions {...task} />}>
      <Loaded query={query}>
        {({ nextSteps, notes, days, more }) => [
          group('Next steps', nextSteps),
          group('Notes', notes),
          days
            .toReversed()
            .map(({ day, conversations }) =>
              group(dayOf(`${day}T12:00`), conversations.flatMap(({ results }) => results).reverse()),
            ),
          more && <p class="aside">Earlier work is in the timeline.</p>,
          nextSteps.length + notes.length + days.length === 0 && (
            <Empty title="Nothing yet">
              While the task is active, memories gather here, and commits too once <code>tacit setup</code> has run.
            </Empty>
          ),
        ]}
      </Loaded>
    </View>
  );
}

function AllTasks(): VNode {
  const query = useQuery('listTasks', { all: true });
  const [starting, setStarting] = useState(false);
  async function run(field: (name: string) => string): Promise<string> {
    go(addressOf('/tasks', { task: (await call('startTask', { title: field('title') })).id }));
    return 'Started.';
  }
  const tools = (
    <Button icon="plus" onClick={() => setStarting(true)}>
      Start a task
    </Button>
  );
  return (
    <View title="Tasks" about="A task gathers the commits, notes and conversations of one piece of work." tools={tools}>
      <Loaded query={query}>
        {({ tasks }) => [
          !tasks.length && <Empty title="No tasks yet" />,
          tasks.map(({ id, title, state, branch, time }) => (
            <Link key={id} class={state === 'done' ? 'row faded' : 'row'} to={addressOf('/tasks', { task: id })}>
              <p>{title}</p>
              <small>
                <span class={BADGES[state]}>{state}</span>
                <span>{branch}</span>
                <Age time={time} />
              </small>
            </Link>
          )),
        ]}
      </Loaded>
      {starting && (
        <Dialog title="Start a task" onClose={() => setStarting(false)} action={{ label: 'Start', run }}>
          <input name="title" aria-label="Title" placeholder="What are you working on?" required autofocus />
        </Dialog>
      )}
    </View>
  );
}

export function Tasks(): VNode {
  const { task } = useRoute().parameters;
  return task ? <OneTask key={task} id={task} /> : <AllTasks />;
}
