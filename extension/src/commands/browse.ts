// Commands that list memories and act on the one that is picked.
import * as vscode from 'vscode';
import { age, countMemories, preview } from '../../../src/core/render/text.js';
import type { Result } from '../../../src/operations/results.js';
import { COMMANDS, type CommandName } from '../../manifest/commands.js';
import type { Folder } from '../engine.js';
import { labelText } from '../escape.js';
import { chooseFolder } from '../folders.js';
import { citationName, headline, locationOf, pickItem } from '../present.js';
import { inform, pick, pickAsYouType } from '../prompts.js';
import { run } from '../run.js';
import type { Tacit, Target } from '../tacit.js';
import { actionsFor } from './memory.js';

type Choice = vscode.QuickPickItem & { act?: () => unknown };

const FOUND_AT_MOST = 20;
const LISTED_AT_MOST = 200;

function commandChoice(name: CommandName, target: Target): Choice {
  const { title, icon = 'eye' }: { title: string; icon?: string } = COMMANDS[name];
  return { label: `$(${icon}) ${title}`, act: () => run(name, target) };
}

async function chooseAction({ monitor }: Tacit, folder: Folder, memory: Result): Promise<void> {
  const root = monitor.stateOf(folder).pulse?.project?.root;
  const places = memory.citations.flatMap((citation): Choice[] => {
    if (!root || citation.state === 'gone') return [];
    const { uri, range } = locationOf(root, citation);
    const act = (): unknown => vscode.window.showTextDocument(uri, { selection: range });
    return [{ label: `$(go-to-file) ${labelText(citationName(citation))}`, description: citation.state, act }];
  });
  const [open, ...others] = ['openMemory' as const, ...actionsFor(memory)].map((name) =>
    commandChoice(name, { folder, id: memory.id }),
  );
  await (
    await pick([open!, ...places, ...others], { title: headline(memory), placeHolder: 'What to do with it' })
  ).act?.();
}

const memoryChoice = (tacit: Tacit, folder: Folder, memory: Result): Choice => ({
  ...pickItem(memory),
  act: () => chooseAction(tacit, folder, memory),
});

async function search(tacit: Tacit): Promise<void> {
  const folder = await chooseFolder();
  const found = async (query: string): Promise<Choice[]> => {
    if (!query.trim()) return [];
    const { results, notices } = await tacit.engine.call(folder, 'recall', { query, limit: FOUND_AT_MOST });
    const notes = [...(results.length > 0 ? [] : ['Nothing is known about that.']), ...notices];
    // The editor moves an item whose label holds the typed text to the top, which a note must never be.
    return [
      ...results.map((memory) => memoryChoice(tacit, folder, memory)),
      ...notes.map((note) => ({ label: '', description: `$(info) ${labelText(note)}` })),
    ];
  };
  await (await pickAsYouType({ title: 'Search memory', placeholder: 'Ask in plain words' }, found)).act?.();
}

async function showMemories(tacit: Tacit): Promise<void> {
  const folder = await chooseFolder();
  const { results, more } = await tacit.engine.call(folder, 'list', { limit: LISTED_AT_MOST });
  if (results.length === 0) return inform('Nothing is remembered here yet.', { Capture: () => run('capture') });
  const older = { label: '$(ellipsis) Browse all', alwaysShow: true, act: () => tacit.webApp.show(folder, '/') };
  const choices = [...results.map((memory) => memoryChoice(tacit, folder, memory)), ...(more ? [older] : [])];
  await (await pick(choices, { title: 'Latest memories', placeHolder: 'Type to filter', matchOnDetail: true })).act?.();
}

async function showRecalled(tacit: Tacit): Promise<void> {
  const folder = await chooseFolder();
  const { injections } = await tacit.engine.call(folder, 'injections', { limit: 100, empty: true });
  const inCopilot = injections.filter(({ client }) => client === 'copilot');
  const prompt = inCopilot.find(({ event }) => event === 'prompt');
  if (!prompt) return inform('No Copilot chat has asked memory here yet.');
  const start = inCopilot.find(({ event, session }) => event === 'start' && session === prompt.session);
  const section = (label: string, results: Result[] = []): Choice[] => [
    { label, kind: vscode.QuickPickItemKind.Separator },
    ...results.map((memory) => memoryChoice(tacit, folder, memory)),
  ];
  const choices = [
    ...section('for the last prompt', prompt.results),
    ...section('at the start of the chat', start?.results),
    { label: '$(history) Earlier prompts and other agents', act: () => tacit.webApp.show(folder, '/injections') },
  ];
  const none = start?.results.length ? 'Nothing more was' : 'Nothing was';
  const count = prompt.results.length > 0 ? countMemories(prompt.results.length) : none;
  await (await pick(choices, { title: `${count} recalled for the last prompt, ${age(prompt.time)}` })).act?.();
}

async function review(tacit: Tacit): Promise<void> {
  const folder = await chooseFolder();
  const { results } = await tacit.engine.call(folder, 'review', {});
  const { proposals } = await tacit.engine.call(folder, 'proposals', {});
  const waiting = proposals.map(({ id, text, scope }) => ({
    label: `$(question) ${labelText(preview(text))}`,
    detail: `From a chat. Save it for ${scope === 'user' ? 'all projects' : 'this project'}?`,
    async act() {
      const answers = (['accept', 'dismiss'] as const).map((name) => commandChoice(name, { folder, id }));
      await (await pick(answers, { title: text })).act?.();
    },
  }));
  const choices = [...results.map((memory) => memoryChoice(tacit, folder, memory)), ...waiting];
  if (choices.length === 0) return inform('Nothing needs review.');
  await (await pick(choices, { title: 'Memories that need review' })).act?.();
}

async function openApp({ webApp }: Tacit, place?: { folder?: Folder; route?: string }): Promise<void> {
  if (place?.route) webApp.show(place.folder ?? null, place.route);
  else webApp.show(await chooseFolder(), '/');
}

export const browseCommands = { search, showMemories, showRecalled, review, openApp };
