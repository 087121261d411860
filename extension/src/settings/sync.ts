// Keeps the editor's settings and Tacit's own files equal, since hooks and the command line read only the latter.
import * as vscode from 'vscode';
import { explain } from '../../../src/core/errors.js';
import type { Folder } from '../engine.js';
import { allFolders, nameOf, projectFolders } from '../folders.js';
import { type Kept, keptOnThisMachine } from '../machine-state.js';
import { inform, reportingErrors, warn } from '../prompts.js';
import type { Tacit } from '../tacit.js';
import { type Change, reconcile, type Sides } from './reconcile.js';

const { Global, WorkspaceFolder } = vscode.ConfigurationTarget;

/** A repository may turn these off, and never back on. */
const ONLY_OFF = ['enabled', 'captureChats'];

/** The user's settings, or one folder's. */
interface Layer {
  folder: Folder;
  uri?: vscode.Uri;
  names: string[];
  kept: Kept<Sides>;
}

interface Manifest {
  contributes: { configuration: { properties: Record<string, { scope: string }> } };
}

function layersOf({ context, monitor }: Tacit): Layer[] {
  const declared = Object.entries((context.extension.packageJSON as Manifest).contributes.configuration.properties);
  const namesIn = (...scopes: string[]): string[] =>
    declared.filter(([, { scope }]) => scopes.includes(scope)).map(([key]) => key.replace('tacit.', ''));
  const user = {
    folder: allFolders()[0]!,
    names: namesIn('machine', 'resource'),
    kept: keptOnThisMachine<Sides>(context.globalState, 'settings'),
  };
  const projects = projectFolders()
    .filter(({ uri }) => monitor.stateOf(uri.fsPath).pulse?.project)
    .map(({ uri }) => ({
      folder: uri.fsPath,
      uri,
      names: namesIn('resource'),
      kept: keptOnThisMachine<Sides>(context.workspaceState, `settings of ${uri.fsPath}`),
    }));
  return [user, ...projects];
}

function editorValue({ uri }: Layer, name: string): unknown {
  const set = vscode.workspace.getConfiguration('tacit', uri).inspect(name);
  return uri ? (set?.workspaceFolderValue ?? set?.workspaceValue) : set?.globalValue;
}

const setInEditor = ({ uri }: Layer, name: string, value: unknown): Thenable<void> =>
  vscode.workspace.getConfiguration('tacit', uri).update(name, value, uri ? WorkspaceFolder : Global);

/** A folder's settings are a file in its work tree, so they are changed only when the user asks. */
function offerToShow(layer: Layer, changes: Change[]): void {
  const told = changes.map(({ name, value }) => `tacit.${name} is ${JSON.stringify(value) ?? 'unset'}`).join(', ');
  inform(
    `For ${nameOf(layer.folder)}, ${told}. The settings editor shows this once .vscode/settings.json has it too.`,
    {
      async 'Update the File'() {
        for (const { name, value } of changes) await setInEditor(layer, name, value);
      },
    },
  );
}

async function read({ engine }: Tacit, layer: Layer): Promise<Sides> {
  const { layers } = await engine.call(layer.folder, 'pulse', {});
  const allowed = (name: string, value: unknown): unknown =>
    layer.uri && ONLY_OFF.includes(name) && value !== false ? undefined : value;
  const editor = Object.fromEntries(layer.names.map((name) => [name, allowed(name, editorValue(layer, name))]));
  return { editor, tacit: layer.uri ? layers.project : layers.user };
}

/** Makes the change, and notes it in `now`. A value that Tacit refuses is taken back in the editor. */
async function apply(tacit: Tacit, layer: Layer, now: Sides, { side, name, value }: Change): Promise<void> {
  if (side === 'editor') {
    await setInEditor(layer, name, value);
  } else {
    try {
      const { source, variable } = await tacit.engine.call(layer.folder, 'configure', {
        name,
        value,
        project: Boolean(layer.uri),
      });
      if (source === 'environment') warn(`The variable ${variable} overrides tacit.${name}.`);
      else if (source === 'project' && !layer.uri) warn(`This project has its own value for tacit.${name}.`);
    } catch (error) {
      warn(`tacit.${name} was not changed. ${explain(error)}`);
      if (layer.uri) return;
      return apply(tacit, layer, now, { side: 'editor', name, value: now.tacit[name] });
    }
  }
  now[side] = { ...now[side], [name]: value };
}

export function syncSettings(tacit: Tacit): vscode.Disposable {
  // Each window compares with what it saw itself. Another window's newer record would make old values look changed.
  const seen = new Map<string | undefined, Sides>();
  let queue = Promise.resolve();
  let files: string | undefined;

  async function sync(layer: Layer): Promise<void> {
    if (!tacit.monitor.stateOf(layer.folder).pulse) return;
    const now = await read(tacit, layer);
    const before = seen.get(layer.uri?.fsPath) ?? layer.kept.get() ?? { editor: {}, tacit: {} };
    const changes = reconcile(layer.names, now, before, Boolean(layer.uri));
    const offered = changes.filter(({ side }) => layer.uri && side === 'editor');
    if (offered.length > 0) offerToShow(layer, offered);
    for (const change of changes) if (!offered.includes(change)) await apply(tacit, layer, now, change);
    seen.set(layer.uri?.fsPath, now);
    await layer.kept.set(now);
    if (changes.length > 0) await tacit.monitor.refresh();
  }

  function schedule(): void {
    for (const layer of layersOf(tacit)) queue = queue.then(() => reportingErrors(() => sync(layer)));
  }

  return vscode.Disposable.from(
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('tacit') && schedule()),
    tacit.monitor.onDidChange(() => {
      const before = files;
      files = JSON.stringify(allFolders().map((folder) => [folder, tacit.monitor.stateOf(folder).pulse?.layers]));
      if (files !== before) schedule();
    }),
  );
}
