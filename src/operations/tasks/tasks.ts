import { rmSync } from 'node:fs';
import * as z from 'zod/mini';
import { presentMoment } from '../../adapters/git/reflog.js';
import { TacitError } from '../../core/errors.js';
import { writeJsonFile } from '../../core/json-file.js';
import { LIMITS } from '../../core/limits.js';
import { newId, shortId } from '../../core/memory/ids.js';
import { preview } from '../../core/render/text.js';
import { addEvent, newEvent } from '../../core/store/events.js';
import { type Held, selectHeld } from '../../core/store/memories.js';
import { IS_DONE, isOpenTask, TASK_DONE, TASK_RESUMED } from '../../core/tasks/task.js';
import { lazySchema } from '../../core/validate.js';
import { currentOrigin } from '../git/origin.js';
import { saveMemories } from '../memory/write.js';
import { defineOperation } from '../operation.js';
import type { Workspace } from '../workspace/workspace.js';
import { type Activation, activationFile, activeTaskId } from './active.js';
import { noteTaskCommits } from './commits.js';

export const taskSchema = lazySchema(() =>
  z.object({
    id: z.string(),
    title: z.string(),
    /** `active` is this worktree's task. */
    state: z.enum(['active', 'open', 'done']),
    /** When it was started. */
    time: z.string(),
    branch: z.optional(z.string()),
  }),
);

export type Task = z.output<ReturnType<typeof taskSchema>>;

export function toTask({ store, memory: { id, text, time, branch } }: Held, active: string | undefined): Task {
  return { id, title: text, state: id === active ? 'active' : isOpenTask(store, id) ? 'open' : 'done', time, branch };
}

async function selectTasks(workspace: Workspace, condition: string): Promise<Held[]> {
  workspace.requireProject();
  const store = await workspace.existingStore('repo');
  return selectHeld(store ? [store] : [], `WHERE m.kind = 'task' AND ${condition} ORDER BY m.time DESC, m.seq DESC`);
}

/** A task by its id or by words of its title. Without a name, the active one. */
export async function findTask(workspace: Workspace, given?: string): Promise<Held> {
  const name = (given ?? (await activeTaskId(workspace)))?.trim().toLowerCase();
  const hint = 'List the tasks, or start one.';
  if (!name) throw new TacitError('not_found', 'No task is active here.', { hint });
  const tasks = await selectTasks(workspace, 'true');
  const titled = tasks.filter(({ memory }) => memory.text.toLowerCase().includes(name));
  const matches = [
    tasks.filter(({ memory }) => name.length >= 4 && memory.id.startsWith(name)),
    titled.filter(({ memory }) => memory.text.length === name.length),
    titled.filter(({ store, memory }) => isOpenTask(store, memory.id)),
    titled,
  ].find((some) => some.length > 0);
  if (!matches) throw new TacitError('not_found', `There is no task "${preview(name)}".`, { hint });
  if (matches.length === 1) return matches[0]!;
  const ids = matches.slice(0, 5).map(({ memory }) => shortId(memory.id));
  throw new TacitError('ambiguous', `"${preview(name)}" matches more than one task: ${ids.join(', ')}.`, {
    hint: 'Give its id.',
  });
}

async function activate(workspace: Workspace, held: Held): Promise<Task> {
  const { store, memory } = held;
  await noteTaskCommits(workspace, store);
  if (!isOpenTask(store, memory.id)) addEvent(store, newEvent(memory.id, TASK_RESUMED, workspace.caller.author));
  const { repository } = workspace.requireProject();
  const activation: Activation = { task: memory.id, since: repository ? await presentMoment(repository) : {} };
  writeJsonFile(activationFile(workspace), activation);
  return toTask(held, memory.id);
}

export const startTask = defineOperation({
  summary: "Start a task and make it this worktree's active one. An open task of the same title is taken up again",
  effect: 'write',
  input: z.strictObject({ title: z.string().check(z.trim(), z.maxLength(LIMITS.nameLength)) }),
  output: taskSchema,
  async run(workspace, { title }) {
    const same = (await selectTasks(workspace, `NOT ${IS_DONE}`)).find(({ memory }) => memory.text === title);
    if (same) return activate(workspace, same);
    const id = newId();
    await saveMemories(workspace, [
      { ...(await currentOrigin(workspace)), task: undefined, id, kind: 'task', text: title },
    ]);
    return activate(workspace, await workspace.find(id));
  },
});

export const switchTask = defineOperation({
  summary: 'Make another task the active one, opening it again if it was done',
  effect: 'write',
  input: z.strictObject({ id: z.string() }),
  output: taskSchema,
  run: async (workspace, { id }) => activate(workspace, await findTask(workspace, id)),
});

export const finishTask = defineOperation({
  summary: 'Mark a task as done, by default the active one',
  effect: 'write',
  input: z.strictObject({ id: z.optional(z.string()) }),
  output: taskSchema,
  async run(workspace, { id }) {
    const held = await findTask(workspace, id);
    const { store, memory } = held;
    const wasActive = memory.id === (await activeTaskId(workspace));
    await noteTaskCommits(workspace, store);
    if (isOpenTask(store, memory.id)) addEvent(store, newEvent(memory.id, TASK_DONE, workspace.caller.author));
    if (wasActive) rmSync(activationFile(workspace), { force: true });
    return toTask(held, undefined);
  },
});

export const listTasks = defineOperation({
  summary: 'List open tasks, the active one first; with `all`, finished ones too',
  effect: 'read',
  input: z.strictObject({ all: z.optional(z.boolean()) }),
  output: () => z.object({ tasks: z.array(taskSchema()) }),
  async run(workspace, { all }) {
    const active = await activeTaskId(workspace);
    const tasks = (await selectTasks(workspace, all ? 'true' : `NOT ${IS_DONE}`)).map((held) => toTask(held, active));
    return { tasks: ['active', 'open', 'done'].flatMap((state) => tasks.filter((task) => task.state === state)) };
  },
});
