import { TacitError } from '../../../core/errors.js';
import { shortId } from '../../../core/memory/ids.js';
import { age, preview } from '../../../core/render/text.js';
import type { OutputOf } from '../../../operations/registry.js';
import type { Result } from '../../../operations/results.js';
import type { Task } from '../../../operations/tasks/tasks.js';
import { type Commands, defineCommand } from '../command.js';
import { formatList, indent, table } from '../format.js';
import type { Paint, Terminal } from '../terminal.js';

const nameOf = ({ id, title }: Task, paint: Paint): string => `${paint('cyan', shortId(id))} ${preview(title)}`;
const named = (words: string[]): string | undefined => words.join(' ') || undefined;

const showActive = (terminal: Terminal, task: Task): void =>
  terminal.show(task, (paint) => `Working on ${nameOf(task, paint)}`);

function formatTask({ task, notes, nextSteps, days, more }: OutputOf<'showTask'>, paint: Paint): string {
  const section = (heading: string, results: Result[]): string[] => {
    const lines = results.map(
      ({ id, text }) => `${paint('cyan', shortId(id))}  ${indent(text, ' '.repeat(10)).trimStart()}`,
    );
    return results.length ? [`${paint('bold', heading)}\n${indent(lines.join('\n'))}`] : [];
  };
  const work = days.map(({ day, conversations }) => {
    const groups = conversations.map(({ session, results }) =>
      session
        ? `Conversation ${preview(session, 40)}\n${indent(formatList(results, paint))}`
        : formatList(results, paint),
    );
    return `${paint('bold', day)}\n${indent(groups.join('\n'))}`;
  });
  return [
    `${nameOf(task, paint)}  ${paint('dim', `${task.state} · started ${age(task.time)}`)}`,
    ...section('Notes', notes),
    ...section('Next steps', nextSteps),
    ...work,
    ...(more ? ['Earlier work is left out. Raise --limit to see it.'] : []),
  ].join('\n\n');
}

const list = defineCommand({
  summary: 'List open tasks',
  options: { all: { type: 'boolean', description: 'Finished tasks too' } },
  examples: ['task list --all'],
  async run({ options: { all }, terminal, call }) {
    const result = await call('listTasks', { all });
    terminal.show(
      result,
      (paint) =>
        table(
          result.tasks.map(({ id, state, time, title }) => [
            paint('cyan', shortId(id)),
            state,
            paint('dim', age(time)),
            preview(title),
          ]),
        ) || 'No task is open. Start one with `tacit task start`.',
    );
  },
});

export const commands: Commands = {
  task: { ...list, summary: 'List open tasks; start, note, show, switch or finish one', examples: ['task'] },

  'task start': defineCommand({
    summary: 'Start a task. What is committed, saved and said in this worktree then links to it',
    args: '<title...>',
    examples: ['task start Stop double charges on webhook retries'],
    async run({ args, terminal, call }) {
      showActive(terminal, await call('startTask', { title: args.join(' ') }));
    },
  }),

  'task note': defineCommand({
    summary: 'Add a note to the active task. Without a task it stands alone',
    args: '<text...>',
    options: {
      next: { type: 'boolean', description: 'It is a next step' },
      problem: { type: 'boolean', description: 'It is a problem statement' },
      commit: { type: 'boolean', description: "Publish it as the next commit's Problem-Statement trailer" },
      task: { type: 'string', value: 'id', description: 'A task other than the active one' },
    },
    confirms: true,
    examples: ['task note --next Add an idempotency key', 'task note --commit Retries charge customers twice'],
    async run({ args, options: { next, problem, commit, task }, terminal, call }) {
      if (next && (problem || commit))
        throw new TacitError('invalid_input', 'A note is either a next step or a problem statement.');
      if (commit && terminal.hasAgent) await terminal.confirm('Publish this note in the next commit message?');
      const type = next ? 'next' : problem ? 'problem' : undefined;
      const saved = await call('noteTask', { text: args.join(' '), type, commit, id: task });
      const place = saved.task ? ` on task ${shortId(saved.task)}` : ', on its own as no task is active';
      terminal.show(
        saved,
        (paint) =>
          `Noted ${paint('cyan', shortId(saved.id))}${place}.${commit ? ' It goes into the next commit message.' : ''}`,
      );
      for (const notice of saved.notices) terminal.note(notice);
    },
  }),

  'task list': list,

  'task show': defineCommand({
    summary: "Show a task's notes, and its commits, memories and conversations by day",
    args: '[task...]',
    options: {
      limit: { type: 'number', short: 'n', description: 'How many memories, 200 by default and up to 1,000' },
    },
    examples: ['task show', 'task show double charges'],
    async run({ args, options: { limit }, terminal, call }) {
      const result = await call('showTask', { id: named(args), limit });
      terminal.show(result, (paint) => formatTask(result, paint));
      for (const notice of result.notices) terminal.note(notice);
    },
  }),

  'task switch': defineCommand({
    summary: 'Make another task the active one, by its id or words of its title',
    args: '<task...>',
    examples: ['task switch 7k2m9x4q'],
    async run({ args, terminal, call }) {
      showActive(terminal, await call('switchTask', { id: args.join(' ') }));
    },
  }),

  'task done': defineCommand({
    summary: 'Finish a task, by default the active one',
    args: '[task...]',
    examples: ['task done'],
    async run({ args, terminal, call }) {
      const task = await call('finishTask', { id: named(args) });
      terminal.show(task, (paint) => `Finished ${nameOf(task, paint)}`);
    },
  }),
};
