// The process in which the editor's operations run, so that none of them blocks the extension host.
import type { LanguageModel } from '../../core/summaries/language-model.js';
import { keepDraining } from '../../operations/jobs/background.js';
import { call, type OperationName } from '../../operations/registry.js';
import { type Progress, Workspace } from '../../operations/workspace/workspace.js';
import { Channel, type Message } from './channel.js';
import type { EditorFunctions, EngineFunctions, Folder } from './protocol.js';
import { SERVICES } from './services.js';

const CLOSING_MS = 10_000;

const inherited = { https_proxy: process.env.https_proxy, no_proxy: process.env.no_proxy };
const open = new Map<Folder, Promise<Workspace>>();
const running = new Set<Promise<unknown>>();

const editorModelFor = (workspace: Workspace): LanguageModel => ({
  name: "The editor's model",
  complete: ({ instructions, input }) =>
    editor.ask('complete', { model: workspace.settings.summarizerModel, instructions, input }),
});

function workspaceOf(folder: Folder): Promise<Workspace> {
  let opening = open.get(folder);
  if (!opening) {
    opening = Workspace.open({ cwd: folder, env: process.env }, { surface: 'editor', author: 'user' });
    open.set(folder, opening);
    opening.then(
      (workspace) => keepDraining(workspace, { editorModel: editorModelFor(workspace) }),
      () => open.delete(folder),
    );
  }
  return opening;
}

async function closeAllBut(kept: Folder[]): Promise<void> {
  await Promise.allSettled(running);
  const closing = [...open].filter(([folder]) => !kept.includes(folder));
  for (const [folder] of closing) open.delete(folder);
  await Promise.allSettled(closing.map(async ([, workspace]) => (await workspace).close()));
}

const perform: EngineFunctions['run'] = async ({ folder, name, input, author = 'user', session, ticket }) => {
  const onProgress = (progress: Progress): void => {
    if (ticket) void editor.ask('progress', { ...progress, ticket });
  };
  const workspace = (await workspaceOf(folder)).as({ author, session, onProgress });
  if (!Object.hasOwn(SERVICES, name)) return call(workspace, name as OperationName, input as never);
  await workspace.resources.refresh();
  return SERVICES[name as keyof typeof SERVICES](workspace, input as never);
};

const engine: EngineFunctions = {
  run(request) {
    const output = perform(request);
    running.add(output);
    return output.finally(() => running.delete(output));
  },
  keepOnly: closeAllBut,
  useProxy(variables) {
    for (const name of ['https_proxy', 'no_proxy'] as const) {
      const value = variables[name] || inherited[name];
      if (value) process.env[name] = value;
      else delete process.env[name];
    }
  },
};

// With a callback, sending to an editor that has just closed is not an uncaught error.
const editor = new Channel<EditorFunctions>((message) => process.send!(message, () => undefined), engine);

process.on('message', (message: Message) => editor.receive(message));
process.on('disconnect', () => {
  editor.abandon(new Error('The editor has closed.'));
  // A download or a waiting key command must not keep this process alive.
  setTimeout(() => process.exit(), CLOSING_MS);
  void closeAllBut([]).finally(() => process.exit());
});
