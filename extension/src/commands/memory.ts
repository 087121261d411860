// Commands on one memory.
import * as vscode from 'vscode';
import { plural, preview } from '../../../src/core/render/text.js';
import type { Result } from '../../../src/operations/results.js';
import type { CommandName } from '../../manifest/commands.js';
import { headline } from '../present.js';
import { confirm, enter, inform, required } from '../prompts.js';
import type { Tacit, Target } from '../tacit.js';
import { memoryFileUri } from '../views/memory-files.js';

export function actionsFor({ kind, scope, author, pinned, concerns }: Result): CommandName[] {
  const isNote = !['turn', 'task', 'file'].includes(kind);
  return [
    ...(concerns.length > 0 ? (['confirm'] as const) : []),
    'copy',
    ...(kind === 'file' ? [] : (['correct'] as const)),
    pinned ? 'unpin' : 'pin',
    ...(isNote && scope === 'repo' && author !== 'teammate' ? (['share'] as const) : []),
    'forget',
  ];
}

async function openMemory({ engine, webApp }: Tacit, { folder, id }: Target): Promise<void> {
  const { kind, title, session } = await engine.call(folder, 'show', { id });
  if (kind === 'file' && title) await vscode.window.showTextDocument(memoryFileUri(folder, title, session));
  else webApp.show(folder, `/memory/${id}`);
}

async function copy({ engine }: Tacit, { folder, id }: Target): Promise<void> {
  await vscode.env.clipboard.writeText((await engine.call(folder, 'show', { id })).text);
  vscode.window.setStatusBarMessage('$(check) Copied', 3000);
}

async function correct({ engine, webApp }: Tacit, { folder, id }: Target): Promise<void> {
  const { text } = await engine.call(folder, 'show', { id });
  // An input box would join the lines.
  if (text.includes('\n')) return webApp.show(folder, `/memory/${id}?correct`);
  // It fails without a team, and for what is never shared.
  const sharing = await engine.call(folder, 'share', { id, dryRun: true }).catch(() => undefined);
  const prompt = sharing?.alreadyShared.length
    ? 'The new text replaces this memory and goes to the team too, unless it cites uncommitted code.'
    : 'The new text replaces this memory, which stays in its history.';
  const correction = await enter({ title: 'Correct the memory', prompt, value: text, validateInput: required });
  if (correction.trim() !== text) await engine.call(folder, 'feedback', { id, verdict: 'outdated', correction });
}

async function forget({ engine }: Tacit, { folder, id }: Target): Promise<void> {
  const { results: versions } = await engine.call(folder, 'history', { id });
  const at = versions.findIndex((version) => version.id === id);
  const earlier = versions.slice(0, at).map((version) => version.id);
  const { results: turns } = await engine.call(folder, 'sourceTurns', { id: [id, ...earlier] });
  const others = [...earlier, ...turns.map((turn) => turn.id)];
  const detail = [
    headline(versions[at]!, 300),
    'It is erased from the trash and the backups too.',
    ...(earlier.length > 0 ? [`It has ${plural(earlier.length, 'earlier version')}, which would apply again.`] : []),
    ...(turns.length > 0
      ? [`It came from ${plural(turns.length, 'chat message')}, which could still be recalled.`]
      : []),
  ];
  const choices = others.length > 0 ? ['Delete All', 'Delete Only This'] : ['Delete'];
  const choice = await confirm('Delete this memory for good?', detail.join('\n\n'), ...choices);
  await engine.call(folder, 'forget', { id: [id, ...(choice === 'Delete All' ? others : [])] });
}

async function share({ engine }: Tacit, { folder, id }: Target): Promise<void> {
  const { alreadyShared } = await engine.call(folder, 'share', { id, dryRun: true });
  if (alreadyShared.length > 0) return inform('This memory is already shared.');
  const { text } = await engine.call(folder, 'show', { id });
  const detail = `${preview(text, 1000)}\n\nEvery member of the team will be able to read it, under your name.`;
  await confirm('Share this memory with your team?', detail, 'Share');
  await engine.call(folder, 'share', { id });
  inform('Shared with the team.');
}

export const memoryCommands = {
  openMemory,
  copy,
  correct,
  forget,
  share,
  keepPrivate: ({ engine }: Tacit, { folder, id }: Target): unknown => engine.call(folder, 'dismissShare', { id }),
  pin: ({ engine }: Tacit, { folder, id }: Target): unknown => engine.call(folder, 'pin', { id }),
  unpin: ({ engine }: Tacit, { folder, id }: Target): unknown => engine.call(folder, 'pin', { id, pinned: false }),
  confirm: ({ engine }: Tacit, { folder, id }: Target): unknown =>
    engine.call(folder, 'feedback', { id, verdict: 'confirm' }),
  accept: ({ engine }: Tacit, { folder, id }: Target): unknown =>
    engine.call(folder, 'settleProposal', { id, accept: true }),
  dismiss: ({ engine }: Tacit, { folder, id }: Target): unknown =>
    engine.call(folder, 'settleProposal', { id, accept: false }),
};
