import * as z from 'zod/mini';
import { TacitError } from '../../core/errors.js';
import { shortId } from '../../core/memory/ids.js';
import { escapeDelimiters, NOTICE, renderForModel, wrapForModel } from '../../core/render/for-model.js';
import { estimateTokens, preview } from '../../core/render/text.js';
import { call } from '../../operations/registry.js';
import type { Task } from '../../operations/tasks/tasks.js';
import type { Workspace } from '../../operations/workspace/workspace.js';
import { defineTool, type Reply } from './tool.js';

const brief = ({ id, title, state }: Task) => ({ id: shortId(id), title: preview(title, 120), state });
const lineOf = (task: Task): string => escapeDelimiters(`Task ${brief(task).id} (${task.state}): ${brief(task).title}`);
const changed = (task: Task): Reply => ({ text: wrapForModel(lineOf(task)), data: { task: brief(task) } });

async function list(workspace: Workspace): Promise<Reply> {
  const { tasks } = await call(workspace, 'listTasks', {});
  let left = workspace.settings.tokenBudget - estimateTokens(wrapForModel('')) - 10;
  const shown = tasks.filter((task) => (left -= estimateTokens(lineOf(task)) + 1) >= 0);
  const omitted = tasks.length - shown.length;
  const lines = [...shown.map(lineOf), ...(omitted ? [`${omitted} more did not fit.`] : [])];
  return {
    text: tasks.length ? wrapForModel(lines.join('\n')) : 'No task is open.',
    data: { tasks: shown.map(brief), omitted },
  };
}

async function show(workspace: Workspace, id?: string): Promise<Reply> {
  const { task, notes, nextSteps, days } = await call(workspace, 'showTask', { id });
  const steps = nextSteps.map((step) => ({ ...step, labels: ['next step', ...step.labels] }));
  const work = days.flatMap(({ conversations }) => conversations.flatMap(({ results }) => results));
  const [turns, concluded] = [work.filter(({ kind }) => kind === 'turn'), work.filter(({ kind }) => kind !== 'turn')];
  const newestFirst = [steps, notes, concluded, turns].flatMap((some) => some.toReversed());
  const { text, cards, omitted } = renderForModel(
    newestFirst,
    workspace.settings.tokenBudget - estimateTokens(lineOf(task)) - 1,
  );
  return {
    text: (text || wrapForModel('Nothing is noted on it yet.')).replace(NOTICE, () => `${NOTICE}\n${lineOf(task)}`),
    data: { note: NOTICE, task: brief(task), results: cards, omitted },
  };
}

export const taskTool = defineTool({
  description:
    'Carry work across chats: start (text = title), note or next (a next step) on the active task, show, list, switch, done.',
  input: z.object({
    action: z.enum(['start', 'note', 'next', 'show', 'list', 'switch', 'done']),
    text: z.optional(z.string()),
    id: z.optional(z.string()),
  }),
  async run(workspace, { action, text, id: given }) {
    const id = given || undefined;
    if (action === 'list') return list(workspace);
    if (action === 'show') return show(workspace, id);
    if (action === 'done') return changed(await call(workspace, 'finishTask', { id }));
    if (action === 'switch' && (id ?? text)) return changed(await call(workspace, 'switchTask', { id: id ?? text! }));
    if (!text) throw new TacitError('invalid_input', `${action} needs \`${action === 'switch' ? 'id' : 'text'}\`.`);
    if (action === 'start') return changed(await call(workspace, 'startTask', { title: text }));
    const saved = await call(workspace, 'noteTask', { text, id, type: action === 'next' ? 'next' : 'note' });
    const note = saved.task ? `Noted on task ${shortId(saved.task)}.` : 'No task is active, so the note stands alone.';
    return { text: note, data: { id: shortId(saved.id), note } };
  },
});
