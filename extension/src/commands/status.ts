// Commands that show what works and what happened.
import * as vscode from 'vscode';
import { explain } from '../../../src/core/errors.js';
import { age, countMemories } from '../../../src/core/render/text.js';
import type { Finding } from '../../../src/operations/admin/findings.js';
import { COMMANDS } from '../../manifest/commands.js';
import type { Folder } from '../engine.js';
import { labelText } from '../escape.js';
import { chooseFolder, likelyFolder } from '../folders.js';
import { inform, pick, withProgress } from '../prompts.js';
import { run } from '../run.js';
import type { Tacit } from '../tacit.js';
import { jobName } from '../views/job-notices.js';

type Line = vscode.QuickPickItem & { act?: () => unknown };

const FINDING_ICONS = { ok: 'pass', warning: 'warning', failed: 'error' };
const JOB_ICONS = { pending: 'clock', running: 'sync~spin', done: 'pass', failed: 'error' };

/** A list cuts long lines short, so picking one shows it whole. */
const findingLine = ({ name, state, detail, hint = '' }: Finding): Line => ({
  label: `$(${FINDING_ICONS[state]}) ${name}`,
  description: labelText(detail),
  detail: labelText(hint) || undefined,
  act: () => inform(`${name}: ${detail} ${hint}`),
});

async function findingsOf({ engine }: Tacit, folder: Folder): Promise<Finding[]> {
  const { enabled, project, stores, findings } = await engine.call(folder, 'status', {});
  const { settings } = await engine.call(folder, 'settings', {});
  const count = (scope: string): string => countMemories(stores.find((store) => store.scope === scope)?.memories ?? 0);
  const overrides = settings.filter(({ source }) => source === 'project' || source === 'environment');
  return [
    ...(enabled
      ? []
      : [{ name: 'Off', state: 'warning', detail: 'Nothing is saved, and agents recall nothing.' } as const]),
    ...(project ? [{ name: project.name, state: 'ok', detail: count('repo') } as const] : []),
    { name: 'All projects', state: 'ok', detail: count('user') },
    ...findings,
    ...overrides.map(({ name, value, source }): Finding => ({
      name: `tacit.${name}`,
      state: 'ok',
      detail: `${JSON.stringify(value)}, set by the ${source}`,
    })),
  ];
}

async function status(tacit: Tacit): Promise<void> {
  const folder = likelyFolder();
  void tacit.monitor.probe(folder);
  const failure = (error: unknown): Finding[] => [{ name: 'Memory', state: 'failed', detail: explain(error) }];
  const findings = await findingsOf(tacit, folder).catch(failure);
  const shortcuts = ['showRecalled', 'search', 'showJobs', 'toggle', 'showLogs'] as const;
  const lines: Line[] = [
    ...findings.map(findingLine),
    { label: '', kind: vscode.QuickPickItemKind.Separator },
    ...shortcuts.map((name) => ({ label: COMMANDS[name].title, act: () => run(name) })),
    {
      label: 'Settings',
      act: () => vscode.commands.executeCommand('workbench.action.openSettings', `@ext:${tacit.context.extension.id}`),
    },
  ];
  await (await pick(lines, { title: 'Tacit status' })).act?.();
}

async function showJobs({ engine }: Tacit): Promise<void> {
  const folder = await chooseFolder();
  const { jobs } = await engine.call(folder, 'jobs', {});
  if (jobs.length === 0) return inform('There has been no background work here.');
  const lines = jobs.map((job): Line => ({
    label: `$(${JOB_ICONS[job.state]}) ${jobName(job)}`,
    description: job.state === 'done' || job.state === 'failed' ? `${job.state} ${age(job.time)}` : job.state,
    detail: job.note && labelText(job.note),
    act: () => job.note && inform(job.note),
  }));
  const retry = (): unknown =>
    withProgress('Tacit', (options) => engine.call(folder, 'runJobs', { retry: true }, options));
  if (jobs.some(({ state }) => state === 'pending' || state === 'failed'))
    lines.unshift({ label: '$(debug-restart) Run what is waiting or has failed', act: retry });
  await (await pick(lines, { title: 'Background operations' })).act?.();
}

async function showLogs({ engine }: Tacit): Promise<void> {
  const log = vscode.Uri.file(await engine.call(null, 'logFile', {}));
  await vscode.window.showTextDocument(log).then(undefined, () => inform('Nothing has been logged yet.'));
}

export const statusCommands = {
  status,
  showJobs,
  showLogs,
  showActivity: ({ activity }: Tacit): void => activity.show(),
};
