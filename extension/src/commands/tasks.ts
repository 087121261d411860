import { chooseFolder } from '../folders.js';
import { enter, inform, required } from '../prompts.js';
import type { Tacit, Target } from '../tacit.js';

async function startTask({ engine }: Tacit): Promise<void> {
  const folder = await chooseFolder();
  const prompt = 'What is saved from now on belongs to it, and new chats start with it.';
  const title = await enter({
    title: 'Start a task',
    placeHolder: 'What are you working on?',
    prompt,
    validateInput: required,
  });
  await engine.call(folder, 'startTask', { title });
  inform(`Started “${title.trim()}”.`);
}

async function finishTask({ engine }: Tacit, target?: Target): Promise<void> {
  const { title } = await engine.call(target?.folder ?? (await chooseFolder()), 'finishTask', { id: target?.id });
  inform(`Finished “${title}”.`);
}

export const taskCommands = {
  startTask,
  finishTask,
  switchTask: ({ engine }: Tacit, { folder, id }: Target): unknown => engine.call(folder, 'switchTask', { id }),
};
