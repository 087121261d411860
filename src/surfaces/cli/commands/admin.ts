import { shortId } from '../../../core/memory/ids.js';
import { countMemories } from '../../../core/render/text.js';
import type { OutputOf } from '../../../operations/registry.js';
import { type Commands, defineCommand } from '../command.js';
import { formatFindings, table } from '../format.js';
import { storeOf, storeOption } from '../options.js';
import type { Paint } from '../terminal.js';

function formatStatus({ enabled, project, stores, log, findings }: OutputOf<'status'>, paint: Paint): string {
  const storeRows = stores.flatMap(({ scope, folder, memories, kinds, trashed, bytes, keys }) => {
    const counts = [
      ...Object.entries(kinds).map(([kind, count]) => `${kind} ${count}`),
      ...(trashed ? [`in the trash ${trashed}`] : []),
    ];
    const size = `${countMemories(memories)}${counts.length ? ` (${counts.join(', ')})` : ''}, ${(bytes / 1e6).toFixed(1)} MB`;
    return [
      [scope === 'repo' ? 'Project store' : 'User store', size],
      ['  place', folder],
      ['  key', keys.join('; ')],
    ];
  });
  const rows = [
    ['Tacit', enabled ? 'on' : paint('yellow', 'off')],
    [
      'Project',
      project
        ? `${project.name} (${shortId(project.id)})${project.branch ? ` on ${project.branch}` : ''}`
        : 'none here; user memory only',
    ],
    ...(storeRows.length ? storeRows : [['Stores', 'none yet; the first save creates one']]),
    ['Log', log],
  ];
  return [table(rows), formatFindings(findings, paint)].filter(Boolean).join('\n\n');
}

function formatRecovery({
  folder,
  backupTime,
  memories,
  salvaged,
  lost,
  lostIds,
  unknownLoss,
}: OutputOf<'recover'>['recovered'][number]): string {
  const since = backupTime ? `after ${backupTime}` : 'in it';
  return [
    `Rebuilt the store in ${folder} with ${countMemories(memories)}: ${memories - salvaged} from the backup${backupTime ? ` of ${backupTime}` : ''} and ${salvaged} read from the damaged file.`,
    lost > 0 &&
      `Lost: ${countMemories(lost)} saved ${since}${lostIds.length ? ` (${lostIds.map(shortId).join(', ')})` : ''}.`,
    ...unknownLoss.map(
      (what) => `Lost: any ${what} ${since}, as the damaged file no longer says whether there were some.`,
    ),
    lost === 0 && unknownLoss.length === 0 && 'No memory was lost.',
  ]
    .filter(Boolean)
    .join('\n');
}

const statusCommand = (name: 'init' | 'status', summary: string) =>
  defineCommand({
    summary,
    examples: [name],
    async run({ terminal, call }) {
      const status = await call(name, {});
      terminal.show(status, (paint) => formatStatus(status, paint));
    },
  });

const asText = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));

const formatSetting = ({ name, value, source, variable }: OutputOf<'configure'>): string =>
  `${name} is ${asText(value) || 'empty'} (${source === 'environment' ? `from ${variable}, which overrides the settings files` : source}).`;

const switchCommand = (name: 'on' | 'off', summary: string) =>
  defineCommand({
    summary,
    options: { everywhere: { type: 'boolean', description: 'For every project that has no setting of its own' } },
    confirms: true,
    examples: [name],
    async run({ options, terminal, call, workspace }) {
      if (terminal.hasAgent) await terminal.confirm(`Turn Tacit ${name}?`);
      const project = !options.everywhere && (await workspace()).project !== undefined;
      const setting = await call('configure', { name: 'enabled', value: name === 'on', project });
      terminal.show(setting, () =>
        setting.value === (name === 'on')
          ? `Tacit is ${name} ${project ? 'for this project' : 'by default'}.`
          : formatSetting(setting),
      );
    },
  });

const configureCommand = (summary: string, args: string, examples: string[]) =>
  defineCommand({
    summary,
    args,
    options: { project: { type: 'boolean', description: 'For this project only' } },
    confirms: true,
    examples,
    async run({ args: [name, value], options, terminal, call }) {
      // Settings name commands to run and endpoints to send memory to.
      if (terminal.hasAgent) await terminal.confirm(`Change the setting ${name}?`);
      const setting = await call('configure', { name: name!, value, project: options.project });
      terminal.show(setting, () => formatSetting(setting));
    },
  });

export const commands: Commands = {
  init: statusCommand('init', "Create the project's store now, as the first save would"),
  status: statusCommand('status', 'Show the project, its stores and what is working'),

  doctor: defineCommand({
    summary: 'Check the stores, keys and connections by using them',
    options: {
      recover: { type: 'boolean', description: 'Rebuild a damaged store from its backup and what can still be read' },
    },
    confirms: true,
    examples: ['doctor', 'doctor --recover'],
    async run({ options, terminal, call }) {
      if (options.recover) {
        await terminal.confirm('Rebuild any damaged store? The damaged file is set aside, not deleted.');
        const result = await call('recover', {});
        return terminal.show(result, () => result.recovered.map(formatRecovery).join('\n\n') || 'No store is damaged.');
      }
      const report = await call('doctor', {});
      terminal.show(report, (paint) => formatFindings(report.findings, paint));
      return report.healthy ? 0 : 1;
    },
  }),

  on: switchCommand('on', 'Turn Tacit on for this project'),
  off: switchCommand('off', 'Turn it off: nothing is saved, and agents recall nothing'),

  config: defineCommand({
    summary: 'List, get and change settings',
    examples: ['config'],
    async run({ terminal, call }) {
      const result = await call('settings', {});
      terminal.show(result, (paint) =>
        table(
          result.settings.map(({ name, value, source }) => [
            name,
            asText(value),
            paint('dim', source === 'default' ? '' : source),
          ]),
        ),
      );
    },
  }),
  'config get': defineCommand({
    summary: 'Print one setting',
    args: '<name>',
    examples: ['config get maxResults'],
    async run({ args, terminal, call }) {
      const [setting] = (await call('settings', { name: args[0] })).settings;
      terminal.show(setting, () => asText(setting!.value));
    },
  }),
  'config set': configureCommand('Change a setting', '<name> <value>', [
    'config set maxResults 5',
    'config set store repo --project',
  ]),
  'config unset': configureCommand('Go back to the default', '<name>', ['config unset maxResults']),

  project: defineCommand({
    summary: 'List the projects on this machine, link them or split them',
    args: '[list]',
    examples: ['project'],
    async run({ terminal, call }) {
      const result = await call('projects', {});
      terminal.show(result, () =>
        table(
          result.projects.map(({ id, name, places, current }) => [
            current ? '*' : '',
            shortId(id),
            name,
            places.join(', '),
          ]),
        ),
      );
    },
  }),
  'project link': defineCommand({
    summary: 'Make this repository part of another project, and copy its memories there',
    args: '<id>',
    confirms: true,
    examples: ['project link 3f8a1c2d'],
    async run({ args, terminal, call }) {
      await terminal.confirm(`Share one memory between this repository and project ${args[0]}?`);
      const result = await call('linkProject', { id: args[0]! });
      terminal.show(
        result,
        () => `Linked to project ${shortId(result.id)}, and copied ${countMemories(result.copied)} there.`,
      );
    },
  }),
  'project split': defineCommand({
    summary: 'Give this repository a memory of its own, apart from its other clones',
    confirms: true,
    examples: ['project split'],
    async run({ terminal, call }) {
      await terminal.confirm('Keep this repository apart? What it shares with other clones stays with them.');
      const result = await call('splitProject', {});
      terminal.show(result, () => `This repository is project ${shortId(result.id)}, on its own.`);
    },
  }),

  destroy: defineCommand({
    summary: "Remove the project's store, trash, backups and key for good",
    options: storeOption,
    confirms: true,
    examples: ['destroy'],
    async run({ options, terminal, call }) {
      await terminal.confirm(
        `Remove ${options.user ? 'your user' : "this project's"} memory and its key for good? There is no way back.`,
      );
      const result = await call('destroy', storeOf(options));
      terminal.show(result, () => (result.removed ? `Removed ${result.removed} and its key.` : 'There was no store.'));
    },
  }),
};
